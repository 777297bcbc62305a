#include "server/nats/agent.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/memory.h"
#include "server/nats/answer.h"
#include "server/nats/jetstream.h"

#include <sodium.h>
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

/* A slot's dealings with the broker. */
struct consumer {
    natsSubscription *line;
    int failed_tries;
    natsMsg *job;              /* with the agent's lock */
    struct worker_status last; /* with the pool's */
};

struct agent {
    struct broker broker;
    struct pool *pool;
    struct consumer *consumers;
    pthread_mutex_t lock;
};

static void hear(void *context, const struct worker_status *status)
{
    struct agent *agent = context;
    AUTO_JSON cJSON *packed = worker_status_pack(status);
    AUTO_FREE char *text = json_print(packed);
    struct consumer *consumer = agent->consumers;

    while (consumer->last.name[0] && !string_equal(consumer->last.name, status->name))
        consumer++;
    registry_log_change(consumer->last.name[0] ? &consumer->last : NULL, status);
    consumer->last = *status;

    if (broker_is_up(&agent->broker))
        natsConnection_PublishString(agent->broker.connection, STATUS_SUBJECT, text);
}

static void set_job(struct agent *agent, struct consumer *consumer, natsMsg *job)
{
    pthread_mutex_lock(&agent->lock);
    consumer->job = job;
    pthread_mutex_unlock(&agent->lock);
}

/* Tries until the broker has it, or the pool stops. */
static bool send_answer(struct agent *agent, struct slot *slot, const struct answer *answer)
{
    struct error err;

    do {
        AUTO_FREE char *text =
            answer_print(answer, slot_device(slot), broker_payload_limit(&agent->broker));

        if (jetstream_publish(&agent->broker, RESULTS_SUBJECT, text, NULL, &err))
            return true;
    } while (slot_pause(slot, RETRY_SECONDS));
    return false;
}

/* False if the broker should deliver the job again, and the server need not hear of the attempt. */
static bool attempt_job(struct slot *slot, const natsMsg *message, struct job_attempt *out)
{
    AUTO_JSON cJSON *packed = broker_read(message);
    struct job job;

    *out = (struct job_attempt){ATTEMPT_DIED, .worker = slot_name(slot)};
    if (!job_from_json(packed, &job, &out->failure))
        return true;

    bool is_grading = job.source != NULL;
    *out = slot_run(slot, &job);
    job_release(&job);
    return out->end != ATTEMPT_DIED || !is_grading;
}

static void log_answer(const struct answer *answer)
{
    const struct result *result = answer->attempt.result;

    if (answer->attempt.end != ATTEMPT_DONE) {
        log_event(LEVEL_WARNING, "job_given_back", answer_summary(answer));
    } else if (result) {
        cJSON *fields = answer_summary(answer);

        json_add_string(fields, "problem", result->problem);
        json_add_string(fields, "verdict", verdict_name(result->verdict));
        log_event(LEVEL_INFO, "graded", fields);
    }
}

static int count_deliveries(natsMsg *message)
{
    jsMsgMetaData *facts = NULL;
    int count = natsMsg_GetMetaData(&facts, message) == NATS_OK ? (int)facts->NumDelivered : 1;

    jsMsgMetaData_Destroy(facts);
    return count;
}

static void serve_job(struct agent *agent, struct slot *slot, natsMsg *message)
{
    struct consumer *consumer = &agent->consumers[slot_index(slot)];
    const char *device = slot_device(slot)->name;
    const char *ticket = jetstream_ticket(natsMsg_GetSubject(message), device);
    struct answer answer = {ticket, device};

    if (!ticket) {
        natsMsg_Term(message, NULL);
        return;
    }

    set_job(agent, consumer, message);
    slot_hold(slot, ticket, count_deliveries(message));
    if (!string_starts_with(ticket, PREPARATION_NAME "."))
        log_message(LEVEL_INFO, "job_taken", "%s has %s", slot_name(slot), ticket);

    bool has_answer = attempt_job(slot, message, &answer.attempt);
    log_answer(&answer);

    bool answered = has_answer && send_answer(agent, slot, &answer);
    result_free(answer.attempt.result);
    set_job(agent, consumer, NULL);
    if (answered)
        natsMsg_Ack(message, NULL);
    else
        natsMsg_Nak(message, NULL);
    slot_hold(slot, "", 0);
}

static bool feed(void *context, struct slot *slot)
{
    struct agent *agent = context;
    struct consumer *consumer = &agent->consumers[slot_index(slot)];
    natsMsg *message = NULL;
    struct error err;

    if (!broker_is_up(&agent->broker)) {
        slot_pause(slot, RETRY_SECONDS);
        return true;
    }

    if ((!consumer->line &&
         !jetstream_open_line(&agent->broker, slot_device(slot)->name, &consumer->line, &err)) ||
        !jetstream_pull(consumer->line, PULL_MILLISECONDS, &message, &err)) {
        if (++consumer->failed_tries == QUIET_TRIES)
            log_message(LEVEL_WARNING, "no_server", "%s is waiting for a server of release %s (%s)",
                        slot_name(slot), worker_release(slot_device(slot)->name), err.message);
        slot_pause(slot, RETRY_SECONDS);
        return true;
    }

    consumer->failed_tries = 0;
    if (message)
        serve_job(agent, slot, message);
    natsMsg_Destroy(message);
    return true;
}

static void beat(struct agent *agent)
{
    pthread_mutex_lock(&agent->lock);
    for (int i = 0; i < pool_size(agent->pool) && broker_is_up(&agent->broker); i++) {
        if (agent->consumers[i].job)
            natsMsg_InProgress(agent->consumers[i].job, NULL);
    }
    pthread_mutex_unlock(&agent->lock);
    pool_repeat_statuses(agent->pool);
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

    agent->consumers = xcalloc(pool_size(agent->pool), sizeof *agent->consumers);
    bool ran = pool_start(agent->pool, err) && supervise(agent, stop_event, err);

    pool_stop(agent->pool);
    if (broker_is_up(&agent->broker))
        natsConnection_FlushTimeout(agent->broker.connection, FLUSH_MILLISECONDS);
    for (int i = 0; i < pool_size(agent->pool); i++)
        natsSubscription_Destroy(agent->consumers[i].line);
    pool_free(agent->pool);
    free(agent->consumers);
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
        .use = POOL_SERVICE,
        .device = settings->workers.device,
        .worker_count = settings->workers.count,
        .timeout = settings->workers.timeout,
        .name = name,
        .feed = feed,
        .hear = hear,
        .context = &agent,
    };

    bool ran = await_broker(&agent, &settings->broker, name, stop_event, err) &&
               (!agent.broker.connection || run_pool(&agent, &pool, stop_event, err));
    broker_close(&agent.broker);
    return ran;
}
