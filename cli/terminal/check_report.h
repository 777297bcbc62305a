/* The report of a problem's check, for a person. */
#pragma once

#include "base/json.h"
#include "cli/invocation.h"

/* `file_name` is the reference's. */
void check_report_print(const cJSON *result, const char *file_name);

enum exit_status check_exit_status(const cJSON *result);
