/* The reference's score on each device, which speed tiers may be relative to. */
#pragma once

#include "runner/problem/problem.h"
#include "runner/worker.h"
#include "server/store/store.h"

/* Grades the reference, unless this version of the problem has a score on the worker's device:
 * measuring again would move grades by its noise. After a failure the worker may be dead. */
bool yardsticks_measure(struct store *store, struct worker *worker, const struct problem *problem,
                        struct error *err);
