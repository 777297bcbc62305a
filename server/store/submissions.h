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

struct tried_problem {
    const char *problem;
    bool solved;
};

/* Each problem that the user has submitted to, in one block that is the caller's to free. */
bool submissions_tried(struct store *store, const struct user *user, struct tried_problem **out,
                       size_t *count, struct error *err);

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
    struct sizes *run;         /* as a job's; NULL for a ranked one */
    struct result *result;     /* NULL until it is done */
};

/* The name of each, and then NULL. */
extern const char *const submission_status_names[];

/* Gives NULL if there is none. */
bool submission_read(struct store *store, int64_t id, struct submission **out, struct error *err);
void submission_free(struct submission **submission);

#define AUTO_SUBMISSION __attribute__((cleanup(submission_free)))

bool submission_read_source(struct store *store, int64_t id, char **out, struct error *err);

/* The columns that the tables keep of a result beside its text, as six values in a row: the
 * verdict, the device, the model, the problem's version, whether the score counts, and the score.
 */
#define RESULT_VALUES(result)                                             \
    TEXT(verdict_name((result)->verdict)), TEXT((result)->device.name),   \
        TEXT(result_model(result)),                                       \
        TEXT((result)->problem_version ? (result)->problem_version : ""), \
        INTEGER(result_is_ranked(result)), REAL((result)->score ? (result)->score->value : 0)

bool result_is_ranked(const struct result *result);

/* Stores the result and updates the leaderboard. Only a submission's first result counts. */
bool submission_finish(struct store *store, int64_t id, const struct result *result,
                       struct error *err);

/* A finished submission's owner, and the seconds from its sending to its result. */
struct turnaround {
    const char *user;
    double seconds;
};

bool submission_read_turnaround(struct store *store, int64_t id, struct turnaround **out,
                                struct error *err);
