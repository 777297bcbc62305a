/* The report of a problem's check, for a person. */
#pragma once

#include "cli/command/invocation.h"
#include "runner/core/result.h"

/* `file_name` is the reference's. */
void check_report_print(const struct result *result, const char *file_name);

enum exit_status check_exit_status(const struct result *result);
