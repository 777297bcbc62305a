#include "server/nats/pending.h"

#include "base/clock.h"
#include "base/memory.h"
#include "runner/core/verdict.h"
#include "runner/worker/client.h"
#include "server/store/models.h"

#include <math.h>
#include <string.h>

struct flight {
    struct flight *next;
    struct task *task;
    const struct device *device;
    char *ticket;
    char *subject;
    uint64_t sequence; /* in the stream; 0 if that is not known */
    int deliveries;    /* that workers have reported */
    double started;
};

static const struct error exhausted = {ERROR_SYSTEM, "it died, hung or was cut off"};

/* `text` is the job's message. */
static struct flight *flight_add(struct flights *flights, struct task *task,
                                 const struct device *device, const char *text)
{
    struct flight *flight = xcalloc(1, sizeof *flight);
    char *ticket = xformat("%s.%s", task->name, jetstream_digest(device->name, text).text);

    *flight = (struct flight){flights->first,
                              task,
                              device,
                              ticket,
                              jetstream_job_subject(device->name, ticket),
                              .started = clock_seconds()};
    flights->first = flight;
    activity_begin(flights->activity, task->submission_id);
    return flight;
}

static void flight_drop(struct flights *flights, struct flight *flight)
{
    struct flight **link = &flights->first;

    while (*link != flight)
        link = &(*link)->next;
    *link = flight->next;

    activity_end(flights->activity, flight->task->submission_id);
    task_free(flight->task);
    free(flight->ticket);
    free(flight->subject);
    free(flight);
}

/* Ends a flight if its task is `settled` in the store, and passes that on. */
static bool land(struct flights *flights, struct flight *flight, bool settled)
{
    if (settled) {
        jetstream_remove_job(flights->broker, flight->subject);
        flight_drop(flights, flight);
    }
    return settled;
}

static bool release(struct flights *flights, struct flight *flight, struct error *err)
{
    flights->has_requeued = true;
    return land(flights, flight, task_release(flight->task, err));
}

static bool put_back(struct flights *flights, struct flight *flight, const struct error *failure,
                     struct error *err)
{
    flights->has_requeued = true;
    return land(flights, flight, task_put_back(flight->task, failure, err));
}

void flights_free(struct flights *flights)
{
    while (flights->first)
        flight_drop(flights, flights->first);
}

static struct flight *find(const struct flights *flights, const char *ticket)
{
    struct flight *flight = flights->first;

    while (flight && !string_equal(flight->ticket, ticket))
        flight = flight->next;
    return flight;
}

static char *job_text(const struct task *task)
{
    AUTO_JSON cJSON *packed = task->foregone ? cJSON_CreateObject() : job_pack(&task->job);

    return json_print(packed);
}

/* A flight that is not published is found missing by the next audit, and its task queued again. */
bool flights_launch(struct flights *flights, struct task *task, const struct device *device,
                    struct error *err)
{
    AUTO_FREE char *text = job_text(task);
    struct flight *flight = flight_add(flights, task, device, text);
    size_t limit = broker_payload_limit(flights->broker);

    if (limit > 0 && strlen(text) > limit) {
        AUTO_FREE char *message = xformat(
            "With its problem this is %s bytes, and the judge can send its workers only %s. "
            "Shorten the source, or ask the staff to raise nats-server's max_payload.",
            count_label(strlen(text)).text, count_label(limit).text);

        task->foregone = worker_failure_result(problem_id(task->job.problem), device, message);
    }
    if (task->foregone)
        return land(flights, flight, task_finish(task, task->foregone, (struct credit){""}, err));
    return jetstream_publish(flights->broker, flight->subject, text, &flight->sequence, err);
}

int flights_waiting(struct flights *flights, const struct device *device)
{
    int count = 0;

    for (const struct flight *flight = flights->first; flight; flight = flight->next)
        count += flight->device == device && !registry_is_held(flights->registry, flight->ticket);
    return count;
}

void flights_hear(struct flights *flights, const struct worker_status *report)
{
    struct flight *flight = find(flights, report->ticket);

    if (flight && report->delivery > flight->deliveries)
        flight->deliveries = report->delivery;
}

/* The flight with that ticket, taken up again if its task is waiting and its job is still the same.
 * Otherwise NULL. */
static bool recognise(struct flights *flights, const char *ticket, const struct device *device,
                      struct flight **out, struct error *err)
{
    struct task *task = NULL;

    *out = find(flights, ticket);
    if (!*out && !schedule_resume(flights->schedule, ticket, device, &task, err))
        return false;
    if (!task)
        return true;

    AUTO_FREE char *text = job_text(task);
    struct flight *flight = flight_add(flights, task, device, text);

    if (task->foregone || !string_equal(flight->ticket, ticket))
        return release(flights, flight, err);
    *out = flight;
    return true;
}

static bool is_verdict(const char *name)
{
    for (enum verdict verdict = 0; verdict < VERDICT_COUNT; verdict++) {
        if (string_equal(name, verdict_name(verdict)))
            return true;
    }
    return false;
}

/* All that the store and the boards rely on. Pages take the rest as they find it. */
static bool check_result(const struct flight *flight, const cJSON *result, struct error *err)
{
    const struct problem *problem = flight->task->job.problem;
    const char *verdict = json_string(result, "verdict", "");
    const cJSON *score = json_member(result, "score");
    double value = json_number(score, "value", -1);

    if (!is_verdict(verdict) || !json_string(result, "message", NULL))
        return fail_system(err, "its result has no verdict");
    if (!string_equal(json_string(result, "problem", ""), problem_id(problem)) ||
        !string_equal(json_string(json_member(result, "device"), "name", ""), flight->device->name))
        return fail_system(err, "its result is for another problem or device");
    if (!string_equal(json_string(result, "problem_version", ""), problem_version(problem)) &&
        !string_equal(verdict, verdict_name(VERDICT_JUDGE_ERROR)))
        return fail_system(err, "its result is for another version of the problem");
    if (!string_equal(model_of_result(result), model_current(flight->device->name)))
        return fail_system(err, "its result is of another timing model");
    if (score && (flight->task->job.run || !isfinite(value) || value < 0 ||
                  !string_equal(json_string(score, "unit", ""),
                                flight->device->kind == DEVICE_GPU ? "us" : "cycles")))
        return fail_system(err, "its result has an impossible score");
    return true;
}

static bool apply(struct flights *flights, struct flight *flight, const cJSON *answer,
                  struct error *err)
{
    const cJSON *result = json_member(answer, "result");
    struct credit credit = {json_string(answer, "worker", ""), json_number(answer, "seconds", 0)};
    struct error failure;

    if (json_member(answer, "returned"))
        return release(flights, flight, err);
    if (json_member(answer, "failure")) {
        error_set(&failure, ERROR_SYSTEM, "%s", json_string(answer, "failure", ""));
        return put_back(flights, flight, &failure, err);
    }
    if (flight->task->job.source && !check_result(flight, result, &failure))
        return put_back(flights, flight, &failure, err);

    /* A check that has passed brings chores for every device. */
    flights->has_requeued |= flight->task->job.wants_check;
    return land(flights, flight, task_finish(flight->task, result, credit, err));
}

/* A worker that was only slow may still have the job, and its result is as good as any. */
static bool receive_exhaustion(struct flights *flights, const cJSON *notice, bool *later,
                               struct error *err)
{
    struct flight *flight = flights->first;

    while (flight && (double)flight->sequence != json_number(notice, "stream_seq", -1))
        flight = flight->next;
    if (!flight)
        return true;

    *later = !flights->is_steady || registry_is_held(flights->registry, flight->ticket);
    flight->deliveries = JOB_TRIES;
    return *later || land(flights, flight, task_give_up(flight->task, &exhausted, err));
}

bool flights_receive(struct flights *flights, const natsMsg *message, bool *later,
                     struct error *err)
{
    AUTO_JSON cJSON *body = broker_read(message);
    const char *ticket = json_string(body, "ticket", NULL);
    const struct device *device;
    struct flight *flight;

    *later = false;
    if (!string_equal(natsMsg_GetSubject(message), RESULTS_SUBJECT))
        return receive_exhaustion(flights, body, later, err);

    if (!ticket ||
        !registry_find_device(flights->registry, json_string(body, "device", ""), &device, err)) {
        log_message(LEVEL_WARNING, "result_dropped",
                    "a message on " RESULTS_SUBJECT " is no result");
        return true;
    }
    return recognise(flights, ticket, device, &flight, err) &&
           (!flight || apply(flights, flight, body, err));
}

static bool audit_job(struct flights *flights, const char *subject, struct error *err)
{
    const struct device *device;
    struct flight *flight = NULL;

    for (size_t i = 0; (device = registry_device_at(flights->registry, i)); i++) {
        const char *ticket = jetstream_ticket(subject, device->name);

        if (ticket && !recognise(flights, ticket, device, &flight, err))
            return false;
    }
    if (!flight)
        jetstream_remove_job(flights->broker, subject);
    return !flight || flight->sequence ||
           jetstream_find_job(flights->broker, subject, &flight->sequence, err);
}

bool flights_audit(struct flights *flights, struct error *err)
{
    AUTO_JSON cJSON *jobs = NULL;
    const cJSON *job;
    uint64_t results;

    /* In this order: a worker publishes a result before it acknowledges the job. */
    if (!jetstream_list_jobs(flights->broker, &jobs, err) ||
        !jetstream_count_results(flights->broker, &results, err))
        return false;

    cJSON_ArrayForEach (job, jobs) {
        if (!audit_job(flights, job->string, err))
            return false;
    }

    for (struct flight *flight = flights->first, *next; flight; flight = next) {
        next = flight->next;
        if (json_member(jobs, flight->subject))
            continue;

        /* A stream that has been made anew numbers its messages anew. */
        flight->sequence = 0;
        if (results == 0 && !registry_is_held(flights->registry, flight->ticket) &&
            !release(flights, flight, err))
            return false;
    }
    return true;
}

/* JetStream counts a delivery as failed only when another worker asks for a job. */
static bool review(struct flights *flights, struct flight *flight, struct error *err)
{
    struct headcount count = registry_count(flights->registry, flight->device);

    if (count.remote > 0 || registry_is_held(flights->registry, flight->ticket) ||
        clock_seconds() - flight->started < flights->timeout)
        return true;

    if (flights->is_steady && flight->deliveries >= JOB_TRIES)
        return land(flights, flight, task_give_up(flight->task, &exhausted, err));
    if (count.local == 0)
        return true;
    return flights->is_steady && flight->deliveries > 0 ? put_back(flights, flight, &exhausted, err)
                                                        : release(flights, flight, err);
}

bool flights_review(struct flights *flights, struct error *err)
{
    for (struct flight *flight = flights->first, *next; flight; flight = next) {
        next = flight->next;
        if (!review(flights, flight, err))
            return false;
    }
    return true;
}
