/* Submissions on disk, which go from queued to running to done. Each change is durable when its
 * function returns. */
#pragma once

#include "server/store/accounts.h"

bool submission_add(struct store *store, const struct user *user, const char *problem,
                    const char *file_name, const char *source, int64_t *id, struct error *err);

/* The submission as docs/api.md gives it, but for its live progress; NULL if there is none. */
bool submission_read(struct store *store, int64_t id, cJSON **out, struct error *err);

bool submission_read_source(struct store *store, int64_t id, char **out, struct error *err);

/* Marks the oldest queued submission as running, and gives {"id", "problem", "file_name",
 * "source", "failures"}; NULL if none is queued. */
bool submission_claim(struct store *store, cJSON **out, struct error *err);

/* Puts a running submission back in its place, with one more failure to its name. */
bool submission_retry(struct store *store, int64_t id, struct error *err);

/* Puts every running submission back in its place, with no failure counted. */
bool submissions_requeue(struct store *store, struct error *err);

/* Stores the result and updates the leaderboard. Only a submission's first result counts. */
bool submission_finish(struct store *store, int64_t id, const cJSON *result, struct error *err);
