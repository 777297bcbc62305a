/* A result's `launches`, in a learner's words. */
#pragma once

#include "base/json.h"

/* Adds "kernels" to a result's view, if it has launches:
 *   "sizes", "modelled",
 *   "rows": [{"kernel", "count", "grid", "block", "registers", "shared", "occupancy", "held_by",
 *             "time", "share", "share_width", "bound"}],
 *   "rest": a sentence on the time that no kernel took, if that is much,
 *   "terms": [{"term", "meaning"}] for the words that the rows use. */
void kernels_add(cJSON *view, const cJSON *result);
