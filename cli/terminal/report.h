/* A result as the terminal shows it. */
#pragma once

#include "cli/command/invocation.h"
#include "runner/core/result.h"

/* Diagnostics quote their lines from `source`, unless it is NULL. */
void report_print(const struct result *result, const char *file_name, const char *source);

/* For --json. */
void report_print_json(const struct result *result);

enum exit_status report_exit_status(const struct result *result);
