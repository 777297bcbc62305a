/* A task is a job that has been taken from the queue. However its attempt ends, on this machine or
 * on another, task_settle decides what becomes of it. */
#pragma once

#include "runner/worker/pool.h"
#include "server/queue/activity.h"
#include "server/queue/preparations.h"
#include "server/store/claims.h"

/* A task is given up once this many workers have died on it. */
#define JOB_TRIES 3

/* What all tasks share. */
struct task_context {
    struct store *store;
    struct problem_set *problems;
    struct preparations *preparations;
    struct activity *activity;
};

struct task {
    struct job job;          /* with no source, it asks only for its problem to be prepared */
    struct result *foregone; /* if not NULL, the result: there is no job to run */
    char name[32];           /* "submission.12", "check.3", "regrading.7" or "chore.0" */

    const struct task_context *context;
    struct device device;
    enum claim_kind kind;
    struct claim *claim;       /* NULL for a preparation, which has no kind */
    struct snapshot *snapshot; /* keeps its problem, whatever happens to the problem set */
    struct problem *candidate; /* the problem of a check, which no snapshot has yet */
};

/* These take the claim and the snapshot, from which the job borrows. */
struct task *task_of_claim(const struct task_context *context, const struct device *device,
                           enum claim_kind kind, struct claim *claim);
struct task *task_of_preparation(const struct task_context *context, const struct device *device,
                                 const struct job *job, struct snapshot *snapshot);

/* Reads a task's name, after which more may follow a dot. False if it is not that of a claim. */
bool task_name_parse(const char *name, enum claim_kind *kind, int64_t *id);

/* The id of the submission that such a name stands for; or 0. */
int64_t task_name_submission(const char *name);

/* Stores the result of an attempt that is done. Queues the task again after one that is void, and
 * after a worker's death unless that was its last try. Then it frees the task. If the store fails,
 * the task stays as it is, and this may be called again. */
bool task_settle(struct task *task, const struct job_attempt *attempt, struct error *err);

/* A task that is freed without being settled is taken up after the next start. */
void task_free(struct task *task);
