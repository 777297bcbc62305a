#include "server/nats/pending.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/memory.h"
#include "server/nats/answer.h"
#include "server/store/models.h"

#include <glib.h>
#include <string.h>

struct pending_job {
    struct pending_job *next;
    struct task *task;
    const struct device *device;
    char *ticket;
    char *subject;
    uint64_t sequence; /* in the stream; 0 if that is not known */
    int deliveries;    /* that workers have reported */
    double started;
};

#define CUT_OFF "it died, hung or was cut off"

static const struct job_attempt untried = {ATTEMPT_VOID};
static const struct job_attempt lost = {ATTEMPT_DIED, .failure = {ERROR_SYSTEM, CUT_OFF}};
static const struct job_attempt exhausted = {ATTEMPT_EXHAUSTED, .failure = {ERROR_SYSTEM, CUT_OFF}};

/* `text` is the job's message. */
static struct pending_job *add_job(struct pending_jobs *pending, struct task *task,
                                   const struct device *device, const char *text)
{
    struct pending_job *job = xcalloc(1, sizeof *job);
    char *ticket = xformat("%s.%s", task->name, jetstream_digest(device->name, text).text);

    *job = (struct pending_job){pending->first,
                                task,
                                device,
                                ticket,
                                jetstream_job_subject(device->name, ticket),
                                .started = clock_seconds()};
    pending->first = job;
    return job;
}

static void forget(struct pending_jobs *pending, struct pending_job *job)
{
    struct pending_job **link = &pending->first;

    while (*link != job)
        link = &(*link)->next;
    *link = job->next;

    free(job->ticket);
    free(job->subject);
    free(job);
}

/* The job leaves the broker only once the store has its end. */
static bool settle(struct pending_jobs *pending, struct pending_job *job,
                   const struct job_attempt *attempt, struct error *err)
{
    if (!task_settle(job->task, attempt, err))
        return false;

    jetstream_remove_job(pending->broker, job->subject);
    forget(pending, job);
    return true;
}

void pending_free(struct pending_jobs *pending)
{
    while (pending->first) {
        task_free(pending->first->task);
        forget(pending, pending->first);
    }
}

static struct pending_job *find(const struct pending_jobs *pending, const char *ticket)
{
    struct pending_job *job = pending->first;

    while (job && !string_equal(job->ticket, ticket))
        job = job->next;
    return job;
}

static char *job_text(const struct task *task)
{
    AUTO_JSON cJSON *packed = task->foregone ? cJSON_CreateObject() : job_to_json(&task->job);

    return json_print(packed);
}

/* A job that is not published is found missing by the next audit, and its task queued again. */
bool pending_publish(struct pending_jobs *pending, struct task *task, const struct device *device,
                     struct error *err)
{
    AUTO_FREE char *text = job_text(task);
    struct pending_job *job = add_job(pending, task, device, text);
    size_t limit = broker_payload_limit(pending->broker);

    if (limit > 0 && strlen(text) > limit) {
        AUTO_FREE char *message = xformat(
            "With its problem this is %s bytes, and the judge can send its workers only %s. "
            "Shorten the source, or ask the staff to raise nats-server's max_payload.",
            count_label(strlen(text)).text, count_label(limit).text);

        task->foregone = result_of_failure(problem_id(task->job.problem), device, message);
    }
    if (task->foregone)
        return settle(pending, job, &(struct job_attempt){ATTEMPT_DONE, task->foregone}, err);
    return jetstream_publish(pending->broker, job->subject, text, &job->sequence, err);
}

int pending_count_waiting(struct pending_jobs *pending, const struct device *device)
{
    int count = 0;

    for (const struct pending_job *job = pending->first; job; job = job->next)
        count += job->device == device && !registry_is_held(pending->registry, job->ticket);
    return count;
}

void pending_hear(struct pending_jobs *pending, const struct worker_status *status)
{
    struct pending_job *job = find(pending, status->ticket);

    if (job && status->delivery > job->deliveries)
        job->deliveries = status->delivery;
}

/* The job with that ticket, taken up again if its task is waiting and would still make that job.
 * Otherwise NULL. */
static bool recognise(struct pending_jobs *pending, const char *ticket, const struct device *device,
                      struct pending_job **out, struct error *err)
{
    struct task *task = NULL;

    *out = find(pending, ticket);
    if (!*out && !schedule_resume(pending->context, ticket, device, &task, err))
        return false;
    if (!task)
        return true;

    AUTO_FREE char *text = job_text(task);
    struct pending_job *job = add_job(pending, task, device, text);

    if (task->foregone || !string_equal(job->ticket, ticket))
        return settle(pending, job, &untried, err);
    *out = job;
    return true;
}

/* All that the store and the boards rely on. Pages take the rest as they find it. */
static bool check_result(const struct pending_job *job, const struct result *result,
                         struct error *err)
{
    const struct job *sent = &job->task->job;
    enum score_unit unit = job->device->kind == DEVICE_GPU ? SCORE_MICROSECONDS : SCORE_CYCLES;

    if (!result)
        return fail_system(err, "its result has no verdict");
    if (!string_equal(result->problem, problem_id(sent->problem)) ||
        !string_equal(result->device.name, job->device->name))
        return fail_system(err, "its result is for another problem or device");
    if (result->verdict != VERDICT_JUDGE_ERROR &&
        (!result->problem_version ||
         !string_equal(result->problem_version, problem_version(sent->problem))))
        return fail_system(err, "its result is for another version of the problem");
    if (!string_equal(result_model(result), model_current(job->device->name)))
        return fail_system(err, "its result is of another timing model");
    if (result->score && (sent->run || result->score->unit != unit))
        return fail_system(err, "its result has an impossible score");
    return true;
}

static bool apply(struct pending_jobs *pending, struct pending_job *job,
                  struct job_attempt *attempt, struct error *err)
{
    if (attempt->end == ATTEMPT_DONE && job->task->job.source &&
        !check_result(job, attempt->result, &attempt->failure))
        attempt->end = ATTEMPT_DIED;
    return settle(pending, job, attempt, err);
}

/* A worker that was only slow may still have the job, and its result is as good as any. */
static bool receive_exhaustion(struct pending_jobs *pending, double sequence, bool *later,
                               struct error *err)
{
    struct pending_job *job = pending->first;

    while (job && (double)job->sequence != sequence)
        job = job->next;
    if (!job)
        return true;

    *later = !pending->is_steady || registry_is_held(pending->registry, job->ticket);
    job->deliveries = JOB_TRIES;
    return *later || settle(pending, job, &exhausted, err);
}

bool pending_receive(struct pending_jobs *pending, const natsMsg *message, bool *later,
                     struct error *err)
{
    AUTO_JSON cJSON *body = broker_read(message);
    const struct device *device;
    struct pending_job *job;
    struct answer answer;

    *later = false;
    if (!string_equal(natsMsg_GetSubject(message), RESULTS_SUBJECT))
        return receive_exhaustion(pending, json_number(body, "stream_seq", -1), later, err);

    bool is_answer = answer_from_json(body, &answer) &&
                     registry_find_device(pending->registry, answer.device, &device, err);
    bool received = !is_answer || (recognise(pending, answer.ticket, device, &job, err) &&
                                   (!job || apply(pending, job, &answer.attempt, err)));

    if (!is_answer)
        log_message(LEVEL_WARNING, "result_dropped",
                    "a message on " RESULTS_SUBJECT " is no result");
    result_free(answer.attempt.result);
    return received;
}

static bool audit_job(struct pending_jobs *pending, const char *subject, struct error *err)
{
    const struct device *device;
    struct pending_job *job = NULL;

    for (size_t i = 0; (device = registry_device_at(pending->registry, i)); i++) {
        const char *ticket = jetstream_ticket(subject, device->name);

        if (ticket && !recognise(pending, ticket, device, &job, err))
            return false;
    }
    if (!job)
        jetstream_remove_job(pending->broker, subject);
    return !job || job->sequence ||
           jetstream_find_job(pending->broker, subject, &job->sequence, err);
}

bool pending_audit(struct pending_jobs *pending, struct error *err)
{
    AUTO_NAMES char **subjects = NULL;
    uint64_t results;

    /* In this order: a worker publishes a result before it acknowledges the job. */
    if (!jetstream_list_jobs(pending->broker, &subjects, err) ||
        !jetstream_count_results(pending->broker, &results, err))
        return false;

    for (char **subject = subjects; *subject; subject++) {
        if (!audit_job(pending, *subject, err))
            return false;
    }

    for (struct pending_job *job = pending->first, *next; job; job = next) {
        next = job->next;
        if (g_strv_contains((const char *const *)subjects, job->subject))
            continue;

        /* A stream that has been made anew numbers its messages anew. */
        job->sequence = 0;
        if (results == 0 && !registry_is_held(pending->registry, job->ticket) &&
            !settle(pending, job, &untried, err))
            return false;
    }
    return true;
}

/* JetStream counts a delivery as failed only when another worker asks for a job. */
static bool review(struct pending_jobs *pending, struct pending_job *job, struct error *err)
{
    struct worker_count count = registry_count(pending->registry, job->device);

    if (count.remote > 0 || registry_is_held(pending->registry, job->ticket) ||
        clock_seconds() - job->started < pending->timeout)
        return true;

    if (pending->is_steady && job->deliveries >= JOB_TRIES)
        return settle(pending, job, &exhausted, err);
    if (count.local == 0)
        return true;
    return settle(pending, job, pending->is_steady && job->deliveries > 0 ? &lost : &untried, err);
}

bool pending_review(struct pending_jobs *pending, struct error *err)
{
    for (struct pending_job *job = pending->first, *next; job; job = next) {
        next = job->next;
        if (!review(pending, job, err))
            return false;
    }
    return true;
}
