/* A user's attempts: their submissions, but for unranked runs. */
#pragma once

#include "server/store/store.h"

struct attempt_slice {
    int64_t user_id;
    const char *problem; /* NULL for every problem */
    int64_t before;      /* only lower ids */
    int64_t limit;
};

/* {"submissions", "next"}, newest first. "next" is the next slice's `before`, or null. */
bool attempts_read(struct store *store, const struct attempt_slice *slice, cJSON **out,
                   struct error *err);

/* {"attempts", "accepted", "problems", "solved"}: counts over the slice's user and problem. */
bool attempts_count(struct store *store, const struct attempt_slice *slice, cJSON **out,
                    struct error *err);

/* The latest attempts at the slice's problem that `device` graded under `model`, up to its limit,
 * oldest first: [{"id", "verdict", "score", "best"}]. "best" is the lowest score until then, or
 * null. */
bool attempts_read_progress(struct store *store, const struct attempt_slice *slice,
                            const char *device, const char *model, cJSON **out, struct error *err);

/* The names of the devices that have graded the slice's user and problem. */
bool attempts_read_devices(struct store *store, const struct attempt_slice *slice, cJSON **out,
                           struct error *err);

/* [{"model"}] for those under which `device` has scored the slice's user and problem. */
bool attempts_read_models(struct store *store, const struct attempt_slice *slice,
                          const char *device, cJSON **out, struct error *err);

/* The attempts by a submission's owner at its problem just before and after it; 0 for none. */
bool attempts_find_neighbours(struct store *store, int64_t id, int64_t *previous, int64_t *next,
                              struct error *err);
