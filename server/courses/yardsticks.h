/* The reference's score on each device, which speed tiers may be relative to. It is measured once
 * for each version of a problem: measuring again would move grades by its noise. */
#pragma once

#include "runner/problem/problem.h"
#include "server/store/store.h"

/* [{"problem"}] for each problem whose tiers are relative to a reference that has no score on this
 * device. `versions` is from library_versions. */
bool yardsticks_missing(struct store *store, const char *device, const char *versions, cJSON **out,
                        struct error *err);

/* From a result with a score. */
bool yardstick_write(struct store *store, const struct problem *problem, const cJSON *result,
                     struct error *err);
