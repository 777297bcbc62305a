/* A benchmark's summary as rows. Each result is the caller's to free. */
#pragma once

#include "cli/bench/summary.h"

/* For people: a line of headings, then a line for each size and solution. Empty if no size was
 * passed. */
char *table_text(const struct summary *summary);

/* A line for each solution and size, whether or not it passed. */
char *table_csv(const struct summary *summary);
