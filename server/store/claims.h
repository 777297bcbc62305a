/* The store's three queues, whose rows go from queued to running. To claim a row is to mark it as
 * running. It ends with submission_finish, regrading_finish or revision_finish. */
#pragma once

#include "server/store/store.h"

enum claim_kind {
    CLAIM_CHECK,
    CLAIM_SUBMISSION,
    CLAIM_REGRADING,
    CLAIM_KIND_COUNT,
};

/* Each function that claims gives one block (see into_rows), or NULL if nothing is queued. */
struct claim {
    int64_t id;   /* of the revision, the submission or the regrading */
    int failures; /* how many workers have died on it */
    const char *problem;
    const char *packed; /* a check has the problem's JSON, and none of the rest */
    const char *file_name;
    const char *source;
    const char *run; /* JSON; NULL for a ranked one */
    bool wants_sass;
};

/* The device of a worker that is free. */
struct claimant {
    const char *device;
    bool is_usual;
    const char *offered; /* a JSON array of the names of all devices on offer */
};

/* The submission whose turn it is. The usual device also takes those that have not chosen one, and
 * those whose device is no longer on offer. */
bool claim_submission(struct store *store, const struct claimant *claimant, struct claim **out,
                      struct error *err);

/* The next regrading of a submission that was graded on this device. The usual device also takes
 * those whose device is no longer on offer. */
bool claim_regrading(struct store *store, const struct claimant *claimant, struct claim **out,
                     struct error *err);

/* The oldest revision that waits for its check. `even_fit` admits those that are on offer already,
 * which nobody is waiting for. */
bool claim_check(struct store *store, bool even_fit, struct claim **out, struct error *err);

bool claim_by_id(struct store *store, enum claim_kind kind, int64_t id, struct claim **out,
                 struct error *err);

/* Puts a running row back in its place, and counts one more failure if it `has_failed`. */
bool claim_return(struct store *store, enum claim_kind kind, int64_t id, bool has_failed,
                  struct error *err);

/* Puts every running row back in its place, as a server starts. See revisions_requeue too. */
bool claims_return_all(struct store *store, struct error *err);
