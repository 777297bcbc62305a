/* Decides what a free worker does next, and what becomes of the result. In order:
 *
 *     1. the check of a changed problem, which holds the change back
 *     2. a submission, each user's in turn
 *     3. the check of a problem that is on offer already
 *     4. a par or a reference that speed tiers are waiting for; applying a rejudge may need it
 *     5. a submission that is being rejudged
 *     6. any other chore (see chores.h)
 *
 * Checks go to the usual device, and a rejudged submission to its own while that is on offer.
 * Any number of threads may take tasks. */
#pragma once

#include "runner/job/job.h"
#include "server/store/problem_set.h"

/* A task is given up once this many workers have died on it. */
#define JOB_TRIES 3

struct schedule;

/* Keeps its problem, whatever happens to the problem set, until it is freed. */
struct task {
    struct job job;        /* with no source, it asks only for its problem to be prepared */
    int64_t submission_id; /* of the submission whose progress this is; otherwise 0 */
    cJSON *foregone;       /* if not NULL, the result: there is no job to run */
    char name[32];         /* "submission.12", "check.3", "regrading.7" or "chore.0" */
};

/* The device of a worker that is free. */
struct taker {
    const struct device *device;
    bool is_usual;
    const char *offered; /* a JSON array of the names of all devices on offer */
};

/* Who did a task, for the log. */
struct credit {
    const char *worker;
    double seconds;
};

/* Takes up again the tasks that were running when the last server ended. */
bool schedule_create(struct store *store, struct problem_set *problems, struct schedule **out,
                     struct error *err);
void schedule_free(struct schedule *schedule);

/* Takes the next task for a worker with that device; NULL if there is nothing to do. */
bool schedule_next(struct schedule *schedule, const struct taker *taker, struct task **out,
                   struct error *err);

/* Takes the task that had this name before a restart; NULL unless it is waiting. More may follow
 * the name, after a dot. */
bool schedule_resume(struct schedule *schedule, const char *name, const struct device *device,
                     struct task **out, struct error *err);

/* The id of the submission that a task's name, with perhaps more after a dot, stands for; or 0. */
int64_t task_name_submission(const char *name);

/* One of these four ends a task, and may be called again if it fails. A task that is freed with
 * none is taken up after the next start. */

/* `result` is NULL for a job with no source. */
bool task_finish(struct task *task, const cJSON *result, struct credit credit, struct error *err);

/* For a task whose worker failed: queues it again, or gives it up if that was its last try. */
bool task_put_back(struct task *task, const struct error *failure, struct error *err);

/* For a task that has had all its tries elsewhere. */
bool task_give_up(struct task *task, const struct error *failure, struct error *err);

/* For a task that was not tried, or not on a sound device: queues it again at no cost. */
bool task_release(struct task *task, struct error *err);

void task_free(struct task *task);
