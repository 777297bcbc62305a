/* Submissions on disk, which go from queued to running to done. Each change is durable when its
 * function returns. */
#pragma once

#include "server/store/accounts.h"

struct new_submission {
    const char *problem;
    const char *file_name;
    const char *source;
    const cJSON *run;        /* as a job's; NULL for a ranked one */
    const char *request_key; /* may be NULL */
};

/* If the user has sent that key before, this stores nothing and gives the earlier id. */
bool submission_add(struct store *store, const struct user *user,
                    const struct new_submission *submission, int64_t *id, struct error *err);

/* [{"problem", "solved"}] for each problem that the user has submitted to. */
bool submissions_tried(struct store *store, const struct user *user, cJSON **out,
                       struct error *err);

/* The submission as docs/api.md gives it, but for its live progress; NULL if there is none. */
bool submission_read(struct store *store, int64_t id, cJSON **out, struct error *err);

bool submission_read_source(struct store *store, int64_t id, char **out, struct error *err);

/* Marks the oldest queued submission as running, and gives {"id", "problem", "file_name",
 * "source", "failures", "run"}; NULL if none is queued. */
bool submission_claim(struct store *store, cJSON **out, struct error *err);

/* Puts a running submission back in its place, with one more failure to its name. */
bool submission_retry(struct store *store, int64_t id, struct error *err);

/* Puts every running submission back in its place, with no failure counted. */
bool submissions_requeue(struct store *store, struct error *err);

/* What the tables keep of a result beside its text. It borrows from the result. */
struct outcome {
    const char *verdict;
    const char *device;
    const char *version;
    bool ranked; /* whether the score counts */
    double score;
    const char *unit;
};

struct outcome outcome_of(const cJSON *result);

/* Stores the result and updates the leaderboard. Only a submission's first result counts. */
bool submission_finish(struct store *store, int64_t id, const cJSON *result, struct error *err);
