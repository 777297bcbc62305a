#include "server/queue/schedule.h"

#include "base/memory.h"
#include "base/text.h"
#include "runner/worker/client.h"
#include "server/http/events.h"
#include "server/queue/preparations.h"
#include "server/store/openings.h"
#include "server/store/rejudges.h"
#include "server/store/revisions.h"
#include "server/store/submissions.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

struct schedule {
    struct store *store;
    struct problem_set *problems;
    struct chores *chores;
};

/* What a task is made of. The task comes first, so that one can be found from the other. */
struct claim {
    struct task task;
    struct schedule *schedule;
    const struct kind *kind; /* NULL for a chore */
    struct device device;
    cJSON *row; /* has "id", "problem" and "failures" */
    struct snapshot *snapshot;
    struct problem *candidate; /* the problem of a check, which no snapshot has yet */
};

/* One of the store's queues. */
struct kind {
    const char *name;
    bool (*reclaim)(struct store *store, int64_t id, cJSON **row, struct error *err);
    bool (*make_job)(struct claim *claim, struct error *err);
    bool (*finish)(struct schedule *schedule, int64_t id, const cJSON *result, struct error *err);
    bool (*retry)(struct store *store, int64_t id, struct error *err);
    bool (*release)(struct store *store, int64_t id, struct error *err);
};

static bool make_grading(struct claim *claim, struct error *err)
{
    const struct library *library = snapshot_library(claim->snapshot);
    struct job *job = &claim->task.job;

    job->problem = library_get(library, json_string(claim->row, "problem", ""));
    if (!job->problem)
        return fail_input(err, "This submission was kept but not graded: its problem is no longer "
                               "on offer.");

    job->source = json_string(claim->row, "source", "");
    job->file_name = json_string(claim->row, "file_name", "");
    job->wants_ptx = true;
    job->wants_sass = row_integer(claim->row, "wants_sass") != 0;
    job->run = sizes_read_run(json_member(claim->row, "run"));
    job->sibling = library_sibling(library, job->problem);
    if (job->sibling && !openings_show_everyone(claim->schedule->store, job->sibling))
        job->sibling = NULL;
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

static bool take_awaited_check(struct store *store, const struct taker *taker, cJSON **row,
                               struct error *err)
{
    return !taker->is_usual || revision_claim(store, false, row, err);
}

static bool take_any_check(struct store *store, const struct taker *taker, cJSON **row,
                           struct error *err)
{
    return !taker->is_usual || revision_claim(store, true, row, err);
}

/* Any that name the usual device came before it was that, and so go first. So do those
 * whose device has been withdrawn, which nothing else would take. */
static bool take_submission(struct store *store, const struct taker *taker, cJSON **row,
                            struct error *err)
{
    return submission_claim_for(store, taker->device->name, row, err) &&
           (*row || !taker->is_usual ||
            submission_claim_unoffered(store, taker->offered, row, err)) &&
           (*row || !taker->is_usual || submission_claim(store, row, err));
}

static bool take_regrading(struct store *store, const struct taker *taker, cJSON **row,
                           struct error *err)
{
    return regrading_claim(store, taker->device->name, taker->is_usual ? taker->offered : NULL, row,
                           err);
}

static bool finish_check(struct schedule *schedule, int64_t id, const cJSON *result,
                         struct error *err)
{
    return problem_set_finish_check(schedule->problems, id, result, err);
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

static const struct kind checks = {"check",      revision_reclaim, make_check,
                                   finish_check, revision_retry,   revision_release};
static const struct kind submissions = {"submission",      submission_reclaim, make_submission,
                                        finish_submission, submission_retry,   submission_release};
static const struct kind regradings = {"regrading",      regrading_reclaim, make_grading,
                                       finish_regrading, regrading_retry,   regrading_release};

/* The most urgent first. */
static const struct {
    const struct kind *kind;
    bool (*take)(struct store *store, const struct taker *taker, cJSON **row, struct error *err);
} sources[] = {
    {&checks, take_awaited_check},
    {&submissions, take_submission},
    {&checks, take_any_check},
    {&regradings, take_regrading},
};

bool schedule_create(struct store *store, struct problem_set *problems, struct schedule **out,
                     struct error *err)
{
    if (!submissions_requeue(store, err) || !revisions_requeue(store, err) ||
        !regradings_requeue(store, err))
        return false;

    *out = xcalloc(1, sizeof **out);
    **out = (struct schedule){store, problems, chores_create()};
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

/* Takes the row, which is NULL for a chore. */
static struct claim *claim_create(struct schedule *schedule, const struct kind *kind, cJSON *row,
                                  const struct device *device)
{
    struct claim *claim = xcalloc(1, sizeof *claim);
    struct error unmade;

    *claim = (struct claim){.schedule = schedule, .kind = kind, .device = *device, .row = row};
    claim->snapshot = problem_set_take(schedule->problems);
    snprintf(claim->task.name, sizeof claim->task.name, "%s.%" PRId64, kind ? kind->name : "chore",
             row_integer(row, "id"));
    if (kind && !kind->make_job(claim, &unmade))
        claim->task.foregone = failure_result(claim, unmade.message);
    return claim;
}

/* NULL if none is left. */
static struct task *next_chore(struct schedule *schedule, const struct device *device,
                               bool is_yardstick)
{
    struct claim *chore = claim_create(schedule, NULL, NULL, device);
    struct job *job = &chore->task.job;

    if (is_yardstick ? chores_take_yardstick(schedule->chores, schedule->store, device->name,
                                             chore->snapshot, job)
                     : chores_take(schedule->chores, device->name, chore->snapshot, job))
        return &chore->task;

    task_free(&chore->task);
    return NULL;
}

bool schedule_next(struct schedule *schedule, const struct taker *taker, struct task **out,
                   struct error *err)
{
    for (size_t i = 0; i < COUNT_OF(sources); i++) {
        cJSON *row = NULL;

        if (sources[i].kind == &regradings) {
            *out = next_chore(schedule, taker->device, true);
            if (*out)
                return true;
        }
        if (!sources[i].take(schedule->store, taker, &row, err)) {
            cJSON_Delete(row);
            return false;
        }
        if (row) {
            *out = &claim_create(schedule, sources[i].kind, row, taker->device)->task;
            return true;
        }
    }

    *out = next_chore(schedule, taker->device, false);
    return true;
}

/* 0 unless the name is of that kind. */
static int64_t id_in_name(const char *name, const struct kind *kind)
{
    size_t length = strlen(kind->name);
    int64_t id;

    if (!string_starts_with(name, kind->name) || name[length] != '.')
        return 0;

    AUTO_FREE char *digits = xstrndup(name + length + 1, strcspn(name + length + 1, "."));
    return string_to_integer(digits, 1, INT64_MAX, &id) ? id : 0;
}

int64_t task_name_submission(const char *name)
{
    return id_in_name(name, &submissions);
}

bool schedule_resume(struct schedule *schedule, const char *name, const struct device *device,
                     struct task **out, struct error *err)
{
    *out = NULL;
    for (size_t i = 0; i < COUNT_OF(sources); i++) {
        const struct kind *kind = sources[i].kind;
        int64_t id = id_in_name(name, kind);
        cJSON *row = NULL;

        if (!id)
            continue;
        if (!kind->reclaim(schedule->store, id, &row, err)) {
            cJSON_Delete(row);
            return false;
        }
        if (row)
            *out = &claim_create(schedule, kind, row, device)->task;
        break;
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

static void log_graded(const struct claim *claim, const cJSON *result, struct credit credit)
{
    cJSON *fields = cJSON_CreateObject();

    json_add_string(fields, "kind", claim->kind ? claim->kind->name : "chore");
    if (claim->kind)
        json_add_number(fields, "id", (double)row_integer(claim->row, "id"));
    json_add_string(fields, "problem", json_string(result, "problem", ""));
    json_add_string(fields, "verdict", json_string(result, "verdict", ""));
    json_add_string(fields, "device", claim->device.name);
    json_add_string(fields, "worker", credit.worker);
    json_add_number(fields, "seconds", round(credit.seconds * 1000) / 1000);
    event_graded(claim->schedule->store, claim->task.submission_id, fields);
}

bool task_finish(struct task *task, const cJSON *result, struct credit credit, struct error *err)
{
    struct claim *claim = (struct claim *)task;

    if (!claim->kind && !chore_finish(claim->schedule->store, &task->job, result, err))
        give_up_chore(claim, err);
    if (claim->kind &&
        !claim->kind->finish(claim->schedule, row_integer(claim->row, "id"), result, err))
        return false;

    if (claim->kind || task->job.source)
        log_graded(claim, result, credit);
    return true;
}

bool task_give_up(struct task *task, const struct error *failure, struct error *err)
{
    struct claim *claim = (struct claim *)task;

    if (!claim->kind)
        return give_up_chore(claim, failure);

    AUTO_FREE char *message = xformat("The judge's worker died each time that it tried this %s. "
                                      "Send it again, and tell the staff if this repeats (%s).",
                                      claim->kind->name, failure->message);
    AUTO_JSON cJSON *result = failure_result(claim, message);
    return task_finish(task, result, (struct credit){""}, err);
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
    return task_give_up(task, failure, err);
}

bool task_release(struct task *task, struct error *err)
{
    struct claim *claim = (struct claim *)task;

    if (claim->kind)
        return claim->kind->release(claim->schedule->store, row_integer(claim->row, "id"), err);

    chores_return(claim->schedule->chores, claim->device.name, &task->job);
    return true;
}

void task_free(struct task *task)
{
    struct claim *claim = (struct claim *)task;

    free((struct sizes *)task->job.run);
    cJSON_Delete(task->foregone);
    cJSON_Delete(claim->row);
    snapshot_release(claim->snapshot);
    problem_free(claim->candidate);
    free(claim);
}
