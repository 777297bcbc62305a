/* Rejudges: sets of submissions that are graded again, each in a regrading whose result is kept
 * aside until the rejudge is applied or discarded. docs/managing.md has the JSON. */
#pragma once

#include "server/store/store.h"

/* Exactly one of the problem, the user, the assignment and the model is set. */
struct new_rejudge {
    const char *problem;
    int64_t user_id;
    int64_t assignment_id;
    const char *model;
    const char *versions; /* with a model: from library_versions, for the problems to cover */
    const char *subject;  /* what to call it */
    int64_t started_by;
};

/* Queues the ranked submissions that have a result, or for a model those with a score. It is an
 * ERROR_INPUT if there is none. */
bool rejudge_add(struct store *store, const struct new_rejudge *rejudge, int64_t *id,
                 struct error *err);

/* Without its "changes"; NULL if there is none. */
bool rejudge_read(struct store *store, int64_t id, cJSON **out, struct error *err);

/* The changed verdicts, then the failures of the judge, then the changed scores. */
bool rejudge_read_changes(struct store *store, int64_t id, int64_t offset, int64_t limit,
                          cJSON **out, struct error *err);

/* Each is one transaction, and an ERROR_INPUT if the rejudge is closed. Applying is also refused
 * while some are still to be graded, or were graded by an outdated model or by a version other than
 * that in `versions`, a JSON object of problems' ids. */
bool rejudge_apply(struct store *store, int64_t id, const char *versions, struct error *err);
bool rejudge_discard(struct store *store, int64_t id, struct error *err);

/* [{"rejudge", "replaced_at", "result"}], newest first. */
bool rejudge_read_earlier(struct store *store, int64_t submission_id, cJSON **out,
                          struct error *err);

/* Claims the next regrading of a submission that was graded on `device`. With `offered`, a JSON
 * array of devices' names, also of one that was graded on none of those. */
bool regrading_claim(struct store *store, const char *device, const char *offered, cJSON **out,
                     struct error *err);

/* As their namesakes for submissions; a claim's "id" is the regrading's. */
bool regrading_reclaim(struct store *store, int64_t id, cJSON **out, struct error *err);
bool regrading_retry(struct store *store, int64_t id, struct error *err);
bool regrading_release(struct store *store, int64_t id, struct error *err);
bool regradings_requeue(struct store *store, struct error *err);
bool regrading_finish(struct store *store, int64_t id, const cJSON *result, struct error *err);
