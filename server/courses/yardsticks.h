/* The reference's score on each device, which speed tiers may be relative to. It is measured once
 * for each version of a problem: measuring again would move grades by its noise. */
#pragma once

#include "runner/problem/problem.h"
#include "server/store/store.h"

/* [{"problem", "problem_version"}] for each problem whose tiers are relative to its reference. The
 * version is the one that was measured on this device, or null. */
bool yardsticks_list(struct store *store, const char *device, cJSON **out, struct error *err);

/* From a result with a score. */
bool yardstick_write(struct store *store, const struct problem *problem, const cJSON *result,
                     struct error *err);
