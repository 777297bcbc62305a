/* Submissions on disk, which go from queued to running to done. Each change is durable when its
 * function returns. */
#pragma once

#include "runner/core/result.h"
#include "server/store/accounts.h"

/* What one user may send; 0 for no limit. */
struct quota {
    int unfinished;
    int hourly;
};

#define DEFAULT_QUOTA ((struct quota){.unfinished = 100, .hourly = 600})

struct new_submission {
    const char *problem;
    const char *file_name;
    const char *source;
    const struct sizes *run; /* as a job's; NULL for a ranked one */
    const char *request_key; /* may be NULL */
    const char *device;      /* the type that it waits for; NULL for the server's usual one */
    struct quota quota;
    bool wants_sass;
};

struct receipt {
    int64_t id;
    int retry_after; /* the seconds to wait, if the quota refused it; otherwise 0 */
};

/* If the user has sent that key before, this stores nothing and gives the earlier id. One that
 * differs from the earlier, or is over the quota, is an ERROR_INPUT. */
bool submission_add(struct store *store, const struct user *user,
                    const struct new_submission *submission, struct receipt *receipt,
                    struct error *err);

/* [{"problem", "solved"}] for each problem that the user has submitted to. */
bool submissions_tried(struct store *store, const struct user *user, cJSON **out,
                       struct error *err);

enum submission_status {
    SUBMISSION_QUEUED,
    SUBMISSION_RUNNING,
    SUBMISSION_DONE,
};

struct submission {
    int64_t id;
    const char *user;
    const char *problem;
    const char *file_name;
    enum submission_status status;
    const char *created_at;
    const char *finished_at;   /* NULL until it is done */
    const char *wanted_device; /* "" for the server's usual one */
    int64_t queue_position;    /* from 1; 0 unless it is queued */
    cJSON *run;                /* as a job's; NULL for a ranked one */
    cJSON *result;             /* NULL until it is done */
};

/* The name of each, and then NULL. */
extern const char *const submission_status_names[];

const char *submission_status_name(enum submission_status status);

/* Gives NULL if there is none. */
bool submission_read(struct store *store, int64_t id, struct submission **out, struct error *err);
void submission_free(struct submission **submission);

#define AUTO_SUBMISSION __attribute__((cleanup(submission_free)))

/* As docs/api.md gives it, without its standing and its progress. */
cJSON *submission_to_json(const struct submission *submission);

bool submission_read_source(struct store *store, int64_t id, char **out, struct error *err);

/* Marks the submission whose turn it is as running, and gives {"id", "problem", "file_name",
 * "source", "failures", "run", "wants_sass"}; NULL if none is queued for the usual device. */
bool submission_claim(struct store *store, cJSON **out, struct error *err);

/* Likewise, of those whose device is not in `offered`, a JSON array of names. */
bool submission_claim_unoffered(struct store *store, const char *offered, cJSON **out,
                                struct error *err);

/* Likewise, of those that wait for a device by name; and a given one, if it is queued. */
bool submission_claim_for(struct store *store, const char *device, cJSON **out, struct error *err);
bool submission_reclaim(struct store *store, int64_t id, cJSON **out, struct error *err);

/* Puts a running submission back in its place, with one more failure to its name. */
bool submission_retry(struct store *store, int64_t id, struct error *err);

/* Likewise, with no failure counted. */
bool submission_release(struct store *store, int64_t id, struct error *err);

/* Puts every running submission back in its place, with no failure counted. */
bool submissions_requeue(struct store *store, struct error *err);

/* What the tables keep of a result beside its text. It borrows from the result. */
struct outcome {
    const char *verdict;
    const char *device;
    const char *model;
    const char *version;
    bool ranked; /* whether the score counts */
    double score;
    const char *unit;
};

struct outcome outcome_of(const cJSON *result);

/* Stores the result and updates the leaderboard. Only a submission's first result counts. */
bool submission_finish(struct store *store, int64_t id, const cJSON *result, struct error *err);
