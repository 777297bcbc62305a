/* The score of each problem's par solution, on each device and model that has graded it. */
#pragma once

#include "runner/core/result.h"
#include "runner/problem/problem.h"
#include "server/store/store.h"

/* The caller's to free; NULL unless the par, as it and its problem are now, has been graded there.
 */
bool par_read(struct store *store, const struct problem *problem, const char *device,
              const char *model, struct score **out, struct error *err);

/* `result` must have a score. */
bool par_write(struct store *store, const struct problem *problem, const struct result *result,
               struct error *err);
