/* The texts that problems have had, from a folder or a push, and the queue of their checks. Of one
 * problem's revisions from one origin, the newest that is fit and not withdrawn is in force. */
#pragma once

#include "runner/core/result.h"
#include "server/store/store.h"

/* What the result of a check calls the reference. */
#define CHECKED_FILE_NAME "reference.cu"

enum origin {
    ORIGIN_BUILT_IN, /* which no revision has */
    ORIGIN_FOLDER,
    ORIGIN_PUSH,
};

enum revision_status {
    REVISION_QUEUED,
    REVISION_RUNNING,
    REVISION_PASSED,
    REVISION_REFUSED,
};

/* These are given as one block (see into_rows). */
struct revision {
    int64_t id;
    const char *problem;
    enum origin origin;
    const char *path; /* of a folder's file */
    const char *user; /* who pushed it */
    enum revision_status status;
    const char *version;
    const char *error;
    const char *created_at;
    const char *finished_at;
    const char *packed; /* JSON; only from revisions_read_in_force */
    const char *result; /* JSON; only from revision_read, once it has been checked */
};

/* In the order of their enums, and then NULL. */
extern const char *const origin_names[];
extern const char *const revision_status_names[];

struct new_revision {
    const char *problem;
    const char *packed;  /* problem_pack_whole as text; NULL if there is an error */
    const char *version; /* NULL likewise */
    const char *error;   /* why its file could not be loaded */
    const char *path;    /* for a folder's file */
    int64_t user_id;     /* for a push */
    bool trusted;        /* fit before its check, provided that its folder has none in force */
};

/* Queues a push for its check. */
bool revision_add_push(struct store *store, const struct new_revision *revision, int64_t *id,
                       struct error *err);

/* Does nothing if the folder's latest revision is the same. Replaces those that still wait. */
bool revision_add_file(struct store *store, const struct new_revision *revision, struct error *err);

/* Withdraws all of a problem's revisions from one origin, and says whether there were any. */
bool revisions_withdraw(struct store *store, const char *problem, enum origin origin, bool *found,
                        struct error *err);

/* Those that are in force, the pushed ones last. */
bool revisions_read_in_force(struct store *store, struct revision **out, size_t *count,
                             struct error *err);

/* The latest revision of each problem from each origin, in order of problem. */
bool revisions_read_latest(struct store *store, struct revision **out, size_t *count,
                           struct error *err);

/* How many of those have been refused. */
bool revisions_count_refused(struct store *store, int64_t *out, struct error *err);

/* Gives NULL if there is none. */
bool revision_read(struct store *store, int64_t id, struct revision **out, struct error *err);

/* NULL if there is no such revision, or it has no text. */
bool revision_read_packed(struct store *store, int64_t id, cJSON **out, struct error *err);

/* Puts back the running checks, and those that a folder's present files failed: the fault may have
 * been the machine's. */
bool revisions_requeue(struct store *store, struct error *err);

/* It has passed if `error` is NULL. `result` may be NULL. */
bool revision_finish(struct store *store, int64_t id, const struct result *result,
                     const char *error, struct error *err);
