/* Decides what a free worker does next, and what becomes of the result. In order:
 *
 *     1. the check of a changed problem, which holds the change back
 *     2. a submission, each user's in turn
 *     3. the check of a problem that is on offer already
 *     4. a submission that is being rejudged
 *     5. a chore (see chores.h)
 *
 * Any number of threads may take tasks. */
#pragma once

#include "runner/job.h"
#include "server/problems/shelf.h"

/* A task is given up once this many workers have died on it. */
#define JOB_TRIES 3

struct schedule;

/* Keeps its problem, whatever happens to the shelf, until it is freed. */
struct task {
    struct job job;        /* with no source, it asks only for its problem to be prepared */
    int64_t submission_id; /* of the submission whose progress this is; otherwise 0 */
    cJSON *foregone;       /* if not NULL, the result: there is no job to run */
};

/* Takes up again the tasks that were running when the last server ended. */
bool schedule_create(struct store *store, struct shelf *shelf, struct schedule **out,
                     struct error *err);
void schedule_free(struct schedule *schedule);

/* Takes the next task for a worker with that device; NULL if there is nothing to do. */
bool schedule_next(struct schedule *schedule, const struct device *device, struct task **out,
                   struct error *err);

/* One of these two ends a task, and may be called again if it fails. A task that is freed with
 * neither is taken up after the next start. */

/* `result` is NULL for a job with no source. */
bool task_finish(struct task *task, const cJSON *result, struct error *err);

/* For a task whose worker failed: queues it again, or gives it up if that was its last try. */
bool task_put_back(struct task *task, const struct error *failure, struct error *err);

void task_free(struct task *task);
