/* A chart of one user's scores on one problem and device, attempt by attempt. */
#pragma once

#include "server/standings/attempt_history.h"

/* From history_read_progress. `par` is negative if there is none. NULL if no attempt has a score.
 *   {"points": [{"id", "x", "y", "figure", "record"}], "failures": [{"id", "x", "title"}],
 *    "steps": [{"x1", "y1", "x2", "y2"}], "ticks", "par_mark": {"at"}, "first", "last"}
 * Places are percentages of the plot from its top left. "steps" draw the best so far. */
cJSON *progress_chart(const struct attempt_history *history, double par, bool emulated);
