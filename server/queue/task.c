#include "server/queue/task.h"

#include "base/memory.h"
#include "base/text.h"
#include "server/store/openings.h"
#include "server/store/rejudges.h"
#include "server/store/submissions.h"
#include "server/telemetry/metrics.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

/* As tickets and the log spell them. */
static const char *const kind_names[CLAIM_KIND_COUNT] = {"check", "submission", "regrading"};

static const char *kind_name(const struct task *task)
{
    return task->claim ? kind_names[task->kind] : PREPARATION_NAME;
}

/* 0 for any other task. */
static int64_t submission_id(const struct task *task)
{
    return task->claim && task->kind == CLAIM_SUBMISSION ? task->claim->id : 0;
}

static bool make_grading(struct task *task, struct error *err)
{
    const struct library *library = snapshot_library(task->snapshot);
    const struct claim *claim = task->claim;
    const struct problem *problem = library_get(library, claim->problem);
    AUTO_JSON cJSON *run = NULL;

    if (!problem)
        return fail_input(err, "This submission was kept but not graded: its problem is no longer "
                               "on offer.");
    if (!column_parse(claim->run, "run", &run, err))
        return false;

    const struct problem *sibling = library_sibling(library, problem);
    task->job = (struct job){
        .problem = problem,
        .source = claim->source ? claim->source : "",
        .file_name = claim->file_name,
        .wants_ptx = true,
        .wants_sass = claim->wants_sass,
        .run = sizes_read_run(run),
        .sibling =
            sibling && openings_show_everyone(task->context->store, sibling) ? sibling : NULL,
    };
    return true;
}

static bool make_check(struct task *task, struct error *err)
{
    AUTO_JSON cJSON *packed = NULL;

    if (!column_parse(task->claim->packed, "packed", &packed, err) ||
        !problem_unpack(packed, &task->candidate, err))
        return false;

    task->job = (struct job){task->candidate, problem_reference(task->candidate), CHECKED_FILE_NAME,
                             .wants_check = true};
    return true;
}

static struct task *begin(struct task parts)
{
    struct task *task = xcalloc(1, sizeof *task);

    *task = parts;
    snprintf(task->name, sizeof task->name, "%s.%" PRId64, kind_name(task),
             task->claim ? task->claim->id : 0);
    activity_begin(task->context->activity, submission_id(task));
    return task;
}

struct task *task_of_claim(const struct task_context *context, const struct device *device,
                           enum claim_kind kind, struct claim *claim)
{
    struct task *task =
        begin((struct task){.context = context, .device = *device, .kind = kind, .claim = claim});
    struct error unmade;

    task->snapshot = problem_set_take(context->problems);
    if (!(kind == CLAIM_CHECK ? make_check(task, &unmade) : make_grading(task, &unmade)))
        task->foregone = result_of_failure(claim->problem, device, unmade.message);
    return task;
}

struct task *task_of_preparation(const struct task_context *context, const struct device *device,
                                 const struct job *job, struct snapshot *snapshot)
{
    return begin((struct task){*job, .context = context, .device = *device, .snapshot = snapshot});
}

bool task_name_parse(const char *name, enum claim_kind *kind, int64_t *id)
{
    AUTO_FREE char *copy = xstrdup(name);
    char *rest = copy;
    const char *word = strsep(&rest, ".");
    const char *digits = strsep(&rest, ".");

    for (*kind = 0; digits && *kind < CLAIM_KIND_COUNT; ++*kind) {
        if (string_equal(word, kind_names[*kind]))
            return string_to_integer(digits, 1, INT64_MAX, id);
    }
    return false;
}

int64_t task_name_submission(const char *name)
{
    enum claim_kind kind;
    int64_t id;

    return task_name_parse(name, &kind, &id) && kind == CLAIM_SUBMISSION ? id : 0;
}

static double to_milliseconds(double seconds)
{
    return round(seconds * 1000) / 1000;
}

/* Counts a submission in the metrics, and adds what only a submission has to the log's fields. */
static void count_graded(const struct task *task, const char *verdict, double seconds,
                         cJSON *fields)
{
    AUTO_FREE struct turnaround *turnaround = NULL;
    struct error ignored;

    if (!submission_read_turnaround(task->context->store, task->claim->id, &turnaround, &ignored) ||
        !turnaround)
        return;

    double waited = to_milliseconds(fmax(0, turnaround->seconds - seconds));
    metrics_record(METRIC_VERDICTS, LABELS("verdict", verdict), 1);
    metrics_record(METRIC_WAITING_SECONDS, LABELS("device", task->device.name), waited);
    metrics_record(METRIC_GRADING_SECONDS, LABELS("device", task->device.name), seconds);
    json_add_string(fields, "user", turnaround->user);
    json_add_number(fields, "waiting_seconds", waited);
}

static void log_graded(const struct task *task, const struct job_attempt *attempt)
{
    const struct result *result = attempt->result;
    double seconds = to_milliseconds(attempt->seconds);
    cJSON *fields = cJSON_CreateObject();

    json_add_string(fields, "kind", kind_name(task));
    if (task->claim)
        json_add_number(fields, "id", (double)task->claim->id);
    json_add_string(fields, "problem", result->problem);
    json_add_string(fields, "verdict", verdict_name(result->verdict));
    json_add_string(fields, "device", task->device.name);
    json_add_string(fields, "worker", attempt->worker ? attempt->worker : "");
    json_add_number(fields, "seconds", seconds);
    if (submission_id(task))
        count_graded(task, verdict_name(result->verdict), seconds, fields);
    log_event(result->verdict == VERDICT_JUDGE_ERROR ? LEVEL_ERROR : LEVEL_INFO, "graded", fields);
}

/* A preparation gets one try, as the next start does it again. */
static void settle_preparation(const struct task *task, const struct job_attempt *attempt)
{
    const struct task_context *context = task->context;
    struct error failure = attempt->failure;

    if (attempt->end == ATTEMPT_VOID) {
        preparations_return(context->preparations, task->device.name, &task->job);
        return;
    }

    if (attempt->end != ATTEMPT_DONE ||
        !preparation_finish(context->store, &task->job, attempt->result, &failure))
        log_message(LEVEL_WARNING, "chore_failed", "cannot prepare %s: %s",
                    problem_id(task->job.problem), failure.message);
    if (attempt->end == ATTEMPT_DONE && task->job.source)
        log_graded(task, attempt);
}

static bool finish(const struct task *task, const struct job_attempt *attempt, struct error *err)
{
    const struct task_context *context = task->context;
    int64_t id = task->claim->id;
    bool stored;

    if (task->kind == CLAIM_CHECK)
        stored = problem_set_finish_check(context->problems, id, attempt->result, err);
    else if (task->kind == CLAIM_SUBMISSION)
        stored = submission_finish(context->store, id, attempt->result, err);
    else
        stored = regrading_finish(context->store, id, attempt->result, err);

    if (stored)
        log_graded(task, attempt);
    return stored;
}

static bool give_up(const struct task *task, const struct error *failure, struct error *err)
{
    AUTO_FREE char *message = xformat("The judge's worker died each time that it tried this %s. "
                                      "Send it again, and tell the staff if this repeats (%s).",
                                      kind_name(task), failure->message);
    AUTO_RESULT struct result *result =
        result_of_failure(task->claim->problem, &task->device, message);

    return finish(task, &(struct job_attempt){ATTEMPT_DONE, result}, err);
}

static bool settle_claim(const struct task *task, const struct job_attempt *attempt,
                         struct error *err)
{
    const struct claim *claim = task->claim;
    bool died = attempt->end == ATTEMPT_DIED;

    if (attempt->end == ATTEMPT_DONE)
        return finish(task, attempt, err);

    if (died)
        log_message(LEVEL_ERROR, "worker_died", "a worker died on %s %" PRId64 ": %s",
                    kind_name(task), claim->id, attempt->failure.message);
    if (attempt->end == ATTEMPT_EXHAUSTED || (died && claim->failures + 1 >= JOB_TRIES))
        return give_up(task, &attempt->failure, err);
    return claim_return(task->context->store, task->kind, claim->id, died, err);
}

void task_free(struct task *task)
{
    activity_end(task->context->activity, submission_id(task));
    free((struct sizes *)task->job.run);
    result_free(task->foregone);
    free(task->claim);
    snapshot_release(task->snapshot);
    problem_free(task->candidate);
    free(task);
}

bool task_settle(struct task *task, const struct job_attempt *attempt, struct error *err)
{
    struct activity *activity = task->context->activity;

    /* A check that has passed brings preparations for every device. */
    bool brings_work = attempt->end != ATTEMPT_DONE || task->job.wants_check;

    if (!task->claim)
        settle_preparation(task, attempt);
    else if (!settle_claim(task, attempt, err))
        return false;

    task_free(task);
    if (brings_work)
        activity_announce_work(activity);
    return true;
}
