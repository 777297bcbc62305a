/* Rejudges: sets of submissions that are graded again, each in a regrading whose result is kept
 * aside until the rejudge is applied or discarded. docs/managing.md has the JSON. */
#pragma once

#include "runner/core/result.h"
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

enum rejudge_status {
    REJUDGE_RUNNING,
    REJUDGE_READY,
    REJUDGE_APPLIED,
    REJUDGE_DISCARDED,
};

struct rejudge {
    int64_t id;
    const char *kind; /* "problem", "user", "assignment" or "model" */
    const char *subject;
    const char *user; /* who started it */
    enum rejudge_status status;
    const char *created_at;
    const char *closed_at; /* NULL until it is applied or discarded */
    int total;
    int done;
    int verdicts; /* these four count the changes among those that are done */
    int scores;
    int models;
    int failed;
};

enum change_kind {
    CHANGE_VERDICT,
    CHANGE_FAILED, /* the judge did, so the old result stays */
    CHANGE_SCORE,
};

/* What a submission had before a rejudge, or got in it. */
struct change_side {
    const char *verdict;
    const char *device;
    const char *model; /* NULL for a GPU */
    bool has_score;
    struct score score;
};

struct rejudge_change {
    int64_t submission;
    const char *user;
    const char *problem;
    enum change_kind kind;
    struct change_side before;
    struct change_side after;
    const char *message;
};

/* Whether its two sides are of different timing models. */
bool change_is_of_model(const struct rejudge_change *change);

/* In the order of their enums, and then NULL. */
extern const char *const rejudge_status_names[];
extern const char *const change_kind_names[];

/* Gives one block (see into_rows), or NULL if there is none. */
bool rejudge_read(struct store *store, int64_t id, struct rejudge **out, struct error *err);

/* Likewise. They are in the order of their kinds. */
bool rejudge_read_changes(struct store *store, int64_t id, int64_t offset, int64_t limit,
                          struct rejudge_change **out, size_t *count, struct error *err);

/* Each is one transaction, and an ERROR_INPUT if the rejudge is closed. Applying is also refused
 * while some are still to be graded, or were graded by an outdated model or by a version other than
 * that in `versions`, a JSON object of problems' ids. */
bool rejudge_apply(struct store *store, int64_t id, const char *versions, struct error *err);
bool rejudge_discard(struct store *store, int64_t id, struct error *err);

bool regrading_finish(struct store *store, int64_t id, const struct result *result,
                      struct error *err);
