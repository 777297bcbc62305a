/* A result (docs/results.md) as the terminal shows it. */
#pragma once

#include "base/json.h"
#include "cli/invocation.h"

/* Diagnostics quote their lines from `source`, unless it is NULL. */
void report_print(const cJSON *result, const char *file_name, const char *source);

enum exit_status report_exit_status(const cJSON *result);
