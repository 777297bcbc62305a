#include "server/nats/dispatcher.h"

#include "base/clock.h"
#include "base/memory.h"
#include "server/nats/pending.h"

#include <stdatomic.h>

#define TICK_MILLISECONDS 20
#define AUDIT_SECONDS 1
#define PULL_MILLISECONDS 200
#define LATER_MILLISECONDS 1000

/* How long after the server workers may take to find a broker that has come back. */
#define RETURN_SECONDS 1

/* In one round, so that a flood of them cannot hold up the rest. */
#define STATUS_LIMIT 10000

struct dispatcher {
    struct broker_settings settings;
    struct broker broker;
    natsSubscription *statuses;
    natsSubscription *results;
    struct pending_jobs pending;
    size_t lines;  /* how many of the registry's devices the last audit saw */
    bool is_sound; /* the last audit passed, and nothing has failed since */
    bool expects_result;
    bool has_news;          /* a worker may be free, or the schedule may have more */
    uint64_t announcements; /* of work, when it last looked */
    double last_trouble;
    double next_audit;
    struct error logged;

    pthread_t thread;
    atomic_bool stopping;
};

static void disconnect(struct dispatcher *dispatcher)
{
    natsSubscription_Destroy(dispatcher->statuses);
    natsSubscription_Destroy(dispatcher->results);
    dispatcher->statuses = dispatcher->results = NULL;
    broker_close(&dispatcher->broker);
}

static bool ensure_connection(struct dispatcher *dispatcher, struct error *err)
{
    struct broker *broker = &dispatcher->broker;

    if (broker_is_closed(broker)) {
        disconnect(dispatcher);
        if (!broker_connect(&dispatcher->settings, "judge serve", broker, err))
            return false;
    }
    if (!broker_is_up(broker))
        return fail_system(err, "there is no connection to NATS");

    return dispatcher->statuses ||
           broker_check(natsConnection_SubscribeSync(&dispatcher->statuses, broker->connection,
                                                     STATUS_SUBJECT),
                        "listen for workers", err);
}

/* Waits a tick for the first. */
static void hear_statuses(struct dispatcher *dispatcher)
{
    for (int count = 0; count < STATUS_LIMIT; count++) {
        natsMsg *message = NULL;
        natsStatus status = dispatcher->statuses
                                ? natsSubscription_NextMsg(&message, dispatcher->statuses,
                                                           count ? 0 : TICK_MILLISECONDS)
                                : NATS_CONNECTION_CLOSED;
        struct worker_status worker;

        if (status != NATS_OK && status != NATS_TIMEOUT)
            nats_Sleep(TICK_MILLISECONDS);
        if (status != NATS_OK)
            return;

        AUTO_JSON cJSON *packed = broker_read(message);
        natsMsg_Destroy(message);
        if (!worker_status_unpack(packed, &worker))
            continue;

        pending_hear(&dispatcher->pending, &worker);
        if (registry_hear(dispatcher->pending.registry, &worker, true)) {
            dispatcher->expects_result = true;
            dispatcher->has_news = true;
        }
    }
}

static bool collect_results(struct dispatcher *dispatcher, struct error *err)
{
    uint64_t count;

    dispatcher->expects_result = false;
    if (!jetstream_count_results(&dispatcher->broker, &count, err))
        return false;

    for (; count > 0 && !dispatcher->stopping; count--) {
        natsMsg *message;
        bool later;

        if (!jetstream_pull(dispatcher->results, PULL_MILLISECONDS, &message, err))
            return false;
        if (!message)
            break;

        /* Only once the store has it. If this is lost, the result comes again and is dropped. */
        bool received = pending_receive(&dispatcher->pending, message, &later, err);
        if (received && !later)
            natsMsg_AckSync(message, NULL, NULL);
        else
            natsMsg_NakWithDelay(message, LATER_MILLISECONDS, NULL);
        natsMsg_Destroy(message);

        dispatcher->has_news = true;
        if (!received)
            return false;
    }
    return true;
}

/* Trusts nothing to have lasted, as the broker may have lost its store at any time. */
static bool audit(struct dispatcher *dispatcher, struct error *err)
{
    struct broker *broker = &dispatcher->broker;
    int timeout = dispatcher->pending.timeout;
    const struct device *device;

    dispatcher->next_audit = clock_seconds() + AUDIT_SECONDS;
    if (!ensure_connection(dispatcher, err) || !jetstream_ensure_streams(broker, timeout, err) ||
        (!dispatcher->results && !jetstream_open_results(broker, &dispatcher->results, err)))
        return false;

    for (dispatcher->lines = 0;
         (device = registry_device_at(dispatcher->pending.registry, dispatcher->lines));
         dispatcher->lines++) {
        if (!jetstream_ensure_line(broker, device->name, timeout, err))
            return false;
    }

    dispatcher->has_news |= !dispatcher->is_sound;
    dispatcher->is_sound = true;
    return pending_audit(&dispatcher->pending, err) && collect_results(dispatcher, err);
}

static bool feed_line(struct dispatcher *dispatcher, const struct device *device, struct error *err)
{
    struct registry *registry = dispatcher->pending.registry;
    int idle = registry_count(registry, device).remote_idle;

    while (!dispatcher->stopping && pending_count_waiting(&dispatcher->pending, device) < idle) {
        struct task *task;

        if (!schedule_next(dispatcher->pending.context, registry, device, &task, err))
            return false;
        if (!task)
            break;
        if (!pending_publish(&dispatcher->pending, task, device, err))
            return false;
    }
    return true;
}

static bool work(struct dispatcher *dispatcher, struct error *err)
{
    struct registry *registry = dispatcher->pending.registry;
    bool has_new_device = dispatcher->is_sound && registry_device_at(registry, dispatcher->lines);

    if (clock_seconds() >= dispatcher->next_audit || has_new_device) {
        bool audited = audit(dispatcher, err);
        struct error also;

        /* The audit may have taken a while, in which workers were not silent but unheard. */
        hear_statuses(dispatcher);
        registry_expire(registry, dispatcher->pending.timeout);
        dispatcher->pending.is_steady &= audited;
        if (!pending_review(&dispatcher->pending, audited ? err : &also) || !audited)
            return false;
    }

    if (!dispatcher->is_sound || !broker_is_up(&dispatcher->broker))
        return true;
    if (dispatcher->expects_result && !collect_results(dispatcher, err))
        return false;

    uint64_t announcements = activity_count_announcements(dispatcher->pending.context->activity);
    if (!dispatcher->has_news && announcements == dispatcher->announcements)
        return true;

    dispatcher->has_news = false;
    dispatcher->announcements = announcements;
    for (size_t i = 0; i < dispatcher->lines; i++) {
        if (!feed_line(dispatcher, registry_device_at(registry, i), err))
            return false;
    }
    return true;
}

static void note_trouble(struct dispatcher *dispatcher, const struct error *err)
{
    if (dispatcher->is_sound || !string_equal(err->message, dispatcher->logged.message))
        log_message(LEVEL_ERROR, "dispatch_stalled", "%s; trying again", err->message);
    dispatcher->logged = *err;
    dispatcher->is_sound = false;
}

static void *run(void *context)
{
    struct dispatcher *dispatcher = context;
    struct pending_jobs *pending = &dispatcher->pending;
    struct error err;

    while (!dispatcher->stopping) {
        hear_statuses(dispatcher);
        if (!dispatcher->is_sound || !broker_is_up(&dispatcher->broker))
            dispatcher->last_trouble = clock_seconds();
        pending->is_steady =
            clock_seconds() - dispatcher->last_trouble > pending->timeout + RETURN_SECONDS;

        if (!work(dispatcher, &err))
            note_trouble(dispatcher, &err);
    }
    return NULL;
}

static void dispatcher_free(struct dispatcher *dispatcher)
{
    pending_free(&dispatcher->pending);
    disconnect(dispatcher);
    free(dispatcher);
}

bool dispatcher_start(const struct fleet_settings *settings, struct queue *queue,
                      struct dispatcher **out, struct error *err)
{
    if (!registry_recall(queue_registry(queue), err))
        return false;

    struct dispatcher *dispatcher = xcalloc(1, sizeof *dispatcher);
    dispatcher->settings = settings->broker;
    dispatcher->last_trouble = clock_seconds();
    dispatcher->pending = (struct pending_jobs){&dispatcher->broker, queue_task_context(queue),
                                                queue_registry(queue), settings->workers.timeout};

    bool audited = audit(dispatcher, err);
    bool refused = !audited && err->kind == ERROR_INPUT;
    if (!audited && !refused)
        note_trouble(dispatcher, err);

    if (refused || pthread_create(&dispatcher->thread, NULL, run, dispatcher) != 0) {
        dispatcher_free(dispatcher);
        return refused ? false : fail_system(err, "cannot start a thread for NATS");
    }
    *out = dispatcher;
    return true;
}

void dispatcher_destroy(struct dispatcher *dispatcher)
{
    if (!dispatcher)
        return;

    dispatcher->stopping = true;
    pthread_join(dispatcher->thread, NULL);
    dispatcher_free(dispatcher);
}
