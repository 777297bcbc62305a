/* A histogram of a board's scores. */
#pragma once

#include "server/standings/problem_board.h"

/* NULL if the board has too few entries to have a shape.
 *   {"bars": [{"x", "y", "width", "height", "count", "from", "to", "last", "own"}],
 *    "ticks", "tallest", "par_mark": {"at"}, "own_mark": {"at"}}
 * Places and lengths are percentages of the plot. */
cJSON *distribution_chart(const struct problem_board *board);
