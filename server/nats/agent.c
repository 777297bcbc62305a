#include "server/nats/agent.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/memory.h"
#include "runner/worker/pool.h"
#include "server/nats/jetstream.h"
#include "server/queue/registry.h"

#include <math.h>
#include <sodium.h>
#include <string.h>
#include <sys/eventfd.h>
#include <unistd.h>

/* How often the server and JetStream hear that a worker is alive. */
#define BEAT_MILLISECONDS 500

#define PULL_MILLISECONDS 500
#define RETRY_SECONDS 0.25
#define LEAVING_MILLISECONDS 50
#define FLUSH_MILLISECONDS 1000

/* Of tries at finding its line, after which a worker says that it has none. */
#define QUIET_TRIES 20

/* A lane's dealings with the broker. */
struct seat {
    natsSubscription *line;
    int failed_tries;
    natsMsg *job;              /* with the agent's lock */
    struct worker_status last; /* with the pool's */
};

struct agent {
    struct broker broker;
    struct pool *pool;
    struct seat *seats;
    pthread_mutex_t lock;
};

static void hear(void *context, const struct worker_status *report)
{
    struct agent *agent = context;
    AUTO_JSON cJSON *packed = worker_status_pack(report);
    AUTO_FREE char *text = json_print(packed);
    struct seat *seat = agent->seats;

    while (seat->last.name[0] && !string_equal(seat->last.name, report->name))
        seat++;
    registry_log_change(seat->last.name[0] ? &seat->last : NULL, report);
    seat->last = *report;

    if (broker_is_up(&agent->broker))
        natsConnection_PublishString(agent->broker.connection, REPORTS_SUBJECT, text);
}

static void set_job(struct agent *agent, struct seat *seat, natsMsg *job)
{
    pthread_mutex_lock(&agent->lock);
    seat->job = job;
    pthread_mutex_unlock(&agent->lock);
}

/* The answer as text that the broker will take. A result first loses its extras. */
static char *fit_answer(cJSON *answer, const struct device *device, size_t limit)
{
    cJSON *result = cJSON_GetObjectItemCaseSensitive(answer, "result");
    const char *const extras[] = {"ptx", "profile", "sass"};
    char *text = json_print(answer);

    for (size_t i = 0; i < COUNT_OF(extras) && strlen(text) > limit; i++) {
        cJSON_DeleteItemFromObjectCaseSensitive(result, extras[i]);
        free(text);
        text = json_print(answer);
    }
    if (!result || strlen(text) <= limit)
        return text;

    AUTO_FREE char *message = xformat(
        "The result is %s bytes, and a worker can send only %s. Print less, or ask the staff "
        "to raise nats-server's max_payload.",
        count_label(strlen(text)).text, count_label(limit).text);
    cJSON_ReplaceItemInObjectCaseSensitive(
        answer, "result",
        worker_failure_result(json_string(result, "problem", ""), device, message));
    free(text);
    return json_print(answer);
}

/* Tries until the broker has it, or the pool stops. */
static bool send_answer(struct agent *agent, struct lane *lane, const cJSON *answer)
{
    struct error err;

    do {
        AUTO_JSON cJSON *copy = cJSON_Duplicate(answer, true);
        AUTO_FREE char *text =
            fit_answer(copy, lane_device(lane), broker_payload_limit(&agent->broker));

        if (jetstream_publish(&agent->broker, RESULTS_SUBJECT, text, NULL, &err))
            return true;
    } while (lane_pause(lane, RETRY_SECONDS));
    return false;
}

/* Adds "result", "returned" or "failure" to the answer. False if the job should be delivered again.
 */
static bool attempt_job(struct lane *lane, const natsMsg *message, cJSON *answer)
{
    AUTO_JSON cJSON *packed = broker_read(message);
    cJSON *result = NULL;
    struct error err;
    struct job job;

    if (!job_unpack(packed, &job, &err)) {
        json_add_string(answer, "failure", err.message);
        return true;
    }

    enum attempt attempt = lane_run(lane, &job, &result, &err);
    bool is_grading = job.source != NULL;
    job_release(&job);

    if (attempt != ATTEMPT_DONE)
        json_add_string(answer, attempt == ATTEMPT_VOID ? "returned" : "failure", err.message);
    else if (result)
        cJSON_AddItemToObject(answer, "result", result);
    return attempt != ATTEMPT_DIED || !is_grading;
}

static void log_answer(const cJSON *answer)
{
    const cJSON *result = json_member(answer, "result");
    bool has_failed = json_member(answer, "returned") || json_member(answer, "failure");

    if (!result && !has_failed)
        return;

    cJSON *fields = cJSON_CreateObject();
    for (const cJSON *member = answer->child; member; member = member->next) {
        if (member != result)
            cJSON_AddItemToObject(fields, member->string, cJSON_Duplicate(member, false));
    }
    if (result) {
        json_add_string(fields, "problem", json_string(result, "problem", ""));
        json_add_string(fields, "verdict", json_string(result, "verdict", ""));
    }
    log_event(result ? LEVEL_INFO : LEVEL_WARNING, result ? "graded" : "job_given_back", fields);
}

static int count_deliveries(natsMsg *message)
{
    jsMsgMetaData *facts = NULL;
    int count = natsMsg_GetMetaData(&facts, message) == NATS_OK ? (int)facts->NumDelivered : 1;

    jsMsgMetaData_Destroy(facts);
    return count;
}

static void serve_job(struct agent *agent, struct lane *lane, natsMsg *message)
{
    struct seat *seat = &agent->seats[lane_index(lane)];
    const char *device = lane_device(lane)->name;
    const char *ticket = jetstream_ticket(natsMsg_GetSubject(message), device);
    AUTO_JSON cJSON *answer = cJSON_CreateObject();
    double started = clock_seconds();

    if (!ticket) {
        natsMsg_Term(message, NULL);
        return;
    }

    set_job(agent, seat, message);
    lane_hold(lane, ticket, count_deliveries(message));
    if (!string_starts_with(ticket, "chore."))
        log_message(LEVEL_INFO, "job_taken", "%s has %s", lane_name(lane), ticket);

    json_add_string(answer, "ticket", ticket);
    json_add_string(answer, "device", device);
    json_add_string(answer, "worker", lane_name(lane));
    bool has_answer = attempt_job(lane, message, answer);
    json_add_number(answer, "seconds", round((clock_seconds() - started) * 1000) / 1000);
    log_answer(answer);

    bool answered = has_answer && send_answer(agent, lane, answer);
    set_job(agent, seat, NULL);
    if (answered)
        natsMsg_Ack(message, NULL);
    else
        natsMsg_Nak(message, NULL);
    lane_hold(lane, "", 0);
}

static void feed(void *context, struct lane *lane)
{
    struct agent *agent = context;
    struct seat *seat = &agent->seats[lane_index(lane)];
    natsMsg *message = NULL;
    struct error err;

    if (!broker_is_up(&agent->broker)) {
        lane_pause(lane, RETRY_SECONDS);
        return;
    }

    if ((!seat->line &&
         !jetstream_open_line(&agent->broker, lane_device(lane)->name, &seat->line, &err)) ||
        !jetstream_pull(seat->line, PULL_MILLISECONDS, &message, &err)) {
        if (++seat->failed_tries == QUIET_TRIES)
            log_message(LEVEL_WARNING, "no_server", "%s is waiting for a server of release %s (%s)",
                        lane_name(lane), worker_release(lane_device(lane)->name), err.message);
        lane_pause(lane, RETRY_SECONDS);
        return;
    }

    seat->failed_tries = 0;
    if (message)
        serve_job(agent, lane, message);
    natsMsg_Destroy(message);
}

static void beat(struct agent *agent)
{
    pthread_mutex_lock(&agent->lock);
    for (int i = 0; i < pool_size(agent->pool) && broker_is_up(&agent->broker); i++) {
        if (agent->seats[i].job)
            natsMsg_InProgress(agent->seats[i].job, NULL);
    }
    pthread_mutex_unlock(&agent->lock);
    pool_repeat_reports(agent->pool);
}

static bool supervise(struct agent *agent, int stop_event, struct error *err)
{
    eventfd_t signals = 0;
    double next_beat = 0;

    while (signals < 2 && !pool_has_ended(agent->pool)) {
        eventfd_t more;

        if (broker_is_closed(&agent->broker))
            return fail_system(
                err, "NATS closed the connection for good; are the credentials still valid?");
        if (clock_seconds() >= next_beat) {
            beat(agent);
            next_beat = clock_seconds() + BEAT_MILLISECONDS / 1000.0;
        }
        if (!descriptor_is_ready(stop_event, signals ? LEAVING_MILLISECONDS : BEAT_MILLISECONDS) ||
            eventfd_read(stop_event, &more) != 0)
            continue;

        if (signals == 0)
            log_message(LEVEL_INFO, "draining",
                        "finishing the jobs in hand; a second signal stops at once");
        signals += more;
        pool_drain(agent->pool);
        next_beat = 0;
    }
    return true;
}

/* Leaves the broker unconnected if a signal comes first. */
static bool await_broker(struct agent *agent, const struct broker_settings *settings,
                         const char *name, int stop_event, struct error *err)
{
    for (int tries = 0; !broker_connect(settings, name, &agent->broker, err); tries++) {
        if (err->kind == ERROR_INPUT)
            return false;
        if (tries == 0)
            log_message(LEVEL_WARNING, "broker_lost", "%s; trying again", err->message);
        if (descriptor_is_ready(stop_event, BEAT_MILLISECONDS))
            break;
    }
    return true;
}

static bool run_pool(struct agent *agent, const struct pool_settings *settings, int stop_event,
                     struct error *err)
{
    if (!pool_create(settings, &agent->pool, err))
        return false;
    if (pool_device(agent->pool)->fallback[0])
        log_message(LEVEL_WARNING, "no_gpu", "grading on the emulator: %s",
                    pool_device(agent->pool)->fallback);

    agent->seats = xcalloc(pool_size(agent->pool), sizeof *agent->seats);
    bool ran = pool_start(agent->pool, err) && supervise(agent, stop_event, err);

    pool_stop(agent->pool);
    if (broker_is_up(&agent->broker))
        natsConnection_FlushTimeout(agent->broker.connection, FLUSH_MILLISECONDS);
    for (int i = 0; i < pool_size(agent->pool); i++)
        natsSubscription_Destroy(agent->seats[i].line);
    pool_free(agent->pool);
    free(agent->seats);
    return ran;
}

bool agent_run(const struct fleet_settings *settings, int stop_event, struct error *err)
{
    struct agent agent = {.lock = PTHREAD_MUTEX_INITIALIZER};
    char host[64] = "";

    if (sodium_init() < 0)
        return fail_system(err, "cannot start libsodium");

    /* Not by its process's id, which is the same in every container. */
    gethostname(host, sizeof host - 1);
    AUTO_FREE char *name = xformat("%s-%06x", host, randombytes_uniform(1 << 24));
    struct pool_settings pool = {
        settings->device, settings->worker_count, settings->timeout, name, feed, hear, &agent};

    bool ran = await_broker(&agent, &settings->broker, name, stop_event, err) &&
               (!agent.broker.connection || run_pool(&agent, &pool, stop_event, err));
    broker_close(&agent.broker);
    return ran;
}
