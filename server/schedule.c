#include "server/schedule.h"

#include "base/clock.h"
#include "base/memory.h"
#include "runner/worker.h"
#include "server/chores.h"
#include "server/operating/events.h"
#include "server/store/rejudges.h"
#include "server/store/revisions.h"
#include "server/store/submissions.h"

#include <inttypes.h>

struct schedule {
    struct store *store;
    struct shelf *shelf;
    struct chores *chores;
};

/* What a task is made of. The task comes first, so that one can be found from the other. */
struct claim {
    struct task task;
    struct schedule *schedule;
    const struct kind *kind; /* NULL for a chore */
    struct device device;
    double taken_at;
    cJSON *row; /* has "id", "problem" and "failures" */
    struct snapshot *snapshot;
    struct problem *candidate; /* the problem of a check, which no snapshot has yet */
};

/* One of the store's queues. */
struct kind {
    const char *name;
    bool (*take)(struct store *store, cJSON **row, struct error *err);
    bool (*make_job)(struct claim *claim, struct error *err);
    bool (*finish)(struct schedule *schedule, int64_t id, const cJSON *result, struct error *err);
    bool (*retry)(struct store *store, int64_t id, struct error *err);
};

static bool make_grading(struct claim *claim, struct error *err)
{
    const struct library *library = snapshot_library(claim->snapshot);
    const cJSON *run = json_member(claim->row, "run");
    struct job *job = &claim->task.job;

    job->problem = library_get(library, json_string(claim->row, "problem", ""));
    if (!job->problem)
        return fail_input(err, "This submission was kept but not graded: its problem is no longer "
                               "on offer.");

    job->source = json_string(claim->row, "source", "");
    job->file_name = json_string(claim->row, "file_name", "");
    job->wants_ptx = true;
    job->run = cJSON_IsObject(run) ? run : NULL;
    job->sibling = library_sibling(library, job->problem);
    return true;
}

static bool make_submission(struct claim *claim, struct error *err)
{
    claim->task.submission_id = row_integer(claim->row, "id");
    return make_grading(claim, err);
}

static bool make_check(struct claim *claim, struct error *err)
{
    if (!problem_unpack(json_member(claim->row, "packed"), &claim->candidate, err))
        return false;

    claim->task.job = (struct job){claim->candidate, problem_reference(claim->candidate),
                                   CHECKED_FILE_NAME, .wants_check = true};
    return true;
}

static bool take_awaited_check(struct store *store, cJSON **row, struct error *err)
{
    return revision_claim(store, false, row, err);
}

static bool take_any_check(struct store *store, cJSON **row, struct error *err)
{
    return revision_claim(store, true, row, err);
}

static bool finish_check(struct schedule *schedule, int64_t id, const cJSON *result,
                         struct error *err)
{
    return shelf_finish_check(schedule->shelf, id, result, err);
}

static bool finish_submission(struct schedule *schedule, int64_t id, const cJSON *result,
                              struct error *err)
{
    return submission_finish(schedule->store, id, result, err);
}

static bool finish_regrading(struct schedule *schedule, int64_t id, const cJSON *result,
                             struct error *err)
{
    return regrading_finish(schedule->store, id, result, err);
}

/* The most urgent first. */
static const struct kind kinds[] = {
    {"check", take_awaited_check, make_check, finish_check, revision_retry},
    {"submission", submission_claim, make_submission, finish_submission, submission_retry},
    {"check", take_any_check, make_check, finish_check, revision_retry},
    {"regrading", regrading_claim, make_grading, finish_regrading, regrading_retry},
};

bool schedule_create(struct store *store, struct shelf *shelf, struct schedule **out,
                     struct error *err)
{
    if (!submissions_requeue(store, err) || !revisions_requeue(store, err) ||
        !regradings_requeue(store, err))
        return false;

    *out = xcalloc(1, sizeof **out);
    **out = (struct schedule){store, shelf, chores_create()};
    return true;
}

void schedule_free(struct schedule *schedule)
{
    chores_free(schedule->chores);
    free(schedule);
}

static cJSON *failure_result(const struct claim *claim, const char *message)
{
    return worker_failure_result(json_string(claim->row, "problem", ""), &claim->device, message);
}

bool schedule_next(struct schedule *schedule, const struct device *device, struct task **out,
                   struct error *err)
{
    struct claim *claim = xcalloc(1, sizeof *claim);
    struct error unmade;

    *claim = (struct claim){.schedule = schedule, .device = *device};
    for (size_t i = 0; i < COUNT_OF(kinds) && !claim->kind; i++) {
        if (!kinds[i].take(schedule->store, &claim->row, err)) {
            task_free(&claim->task);
            return false;
        }
        claim->kind = claim->row ? &kinds[i] : NULL;
    }

    claim->taken_at = clock_seconds();
    claim->snapshot = shelf_take(schedule->shelf);
    *out = &claim->task;

    if (claim->kind) {
        if (!claim->kind->make_job(claim, &unmade))
            claim->task.foregone = failure_result(claim, unmade.message);
    } else if (!chores_take(schedule->chores, schedule->store, device->name, claim->snapshot,
                            &claim->task.job)) {
        task_free(&claim->task);
        *out = NULL;
    }
    return true;
}

/* A chore gets one try, as the next start does it again. */
static bool give_up_chore(const struct claim *claim, const struct error *failure)
{
    log_message(LEVEL_WARNING, "chore_failed", "cannot prepare %s: %s",
                problem_id(claim->task.job.problem), failure->message);
    return true;
}

bool task_finish(struct task *task, const cJSON *result, struct error *err)
{
    struct claim *claim = (struct claim *)task;

    if (!claim->kind)
        return chore_finish(claim->schedule->store, &task->job, result, err) ||
               give_up_chore(claim, err);
    if (!claim->kind->finish(claim->schedule, row_integer(claim->row, "id"), result, err))
        return false;

    if (task->submission_id)
        event_graded(claim->schedule->store, task->submission_id,
                     clock_seconds() - claim->taken_at);
    return true;
}

bool task_put_back(struct task *task, const struct error *failure, struct error *err)
{
    struct claim *claim = (struct claim *)task;
    int64_t id = row_integer(claim->row, "id");

    if (!claim->kind)
        return give_up_chore(claim, failure);

    log_message(LEVEL_ERROR, "worker_died", "a worker died on %s %" PRId64 ": %s",
                claim->kind->name, id, failure->message);
    if (row_integer(claim->row, "failures") + 1 < JOB_TRIES)
        return claim->kind->retry(claim->schedule->store, id, err);

    AUTO_FREE char *message = xformat("The judge's worker died each time that it tried this %s. "
                                      "Send it again, and tell the staff if this repeats (%s).",
                                      claim->kind->name, failure->message);
    AUTO_JSON cJSON *result = failure_result(claim, message);
    return task_finish(task, result, err);
}

void task_free(struct task *task)
{
    struct claim *claim = (struct claim *)task;

    cJSON_Delete(task->foregone);
    cJSON_Delete(claim->row);
    snapshot_release(claim->snapshot);
    problem_free(claim->candidate);
    free(claim);
}
