/* A histogram of a board's scores. */
#pragma once

#include "server/store/leaderboard.h"

/* Adds "distribution" to the view of `board`, unless it has too few entries to have a shape:
 *   {"bars": [{"x", "y", "width", "height", "count", "from", "to", "last", "own"}],
 *    "ticks", "tallest", "par_mark": {"at"}, "own_mark": {"at"}}
 * Places and lengths are percentages of the plot. */
bool distribution_add(cJSON *view, struct store *store, const cJSON *board,
                      const struct board_spread *spread, struct error *err);
