/* A result as the view that web/parts/report.html is filled from. */
#pragma once

#include "runner/core/result.h"

/* The profile and the code quote their lines from `source`. `par` is a score of the result's own
 * device and timing model, for the roofline, or NULL. */
cJSON *report_view(const struct result *result, const char *file_name, const char *source,
                   const struct score *par);
