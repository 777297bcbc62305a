/* A benchmark's summary as rows. Each result is the caller's to free. */
#pragma once

#include "base/json.h"

/* For people: a line of headings, then a line for each size and solution. Empty if no size was
 * passed. */
char *table_text(const cJSON *summary);

/* A line for each solution and size, whether or not it passed. */
char *table_csv(const cJSON *summary);
