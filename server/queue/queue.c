#include "server/queue/queue.h"

#include "base/clock.h"
#include "base/memory.h"
#include "runner/worker/pool.h"
#include "server/nats/dispatcher.h"

#include <stdatomic.h>

#define PAUSE_SECONDS 3 /* before another try at the store */

struct queue {
    struct queue_settings settings;
    struct registry *registry;
    struct pool *pool;             /* NULL with no workers here */
    struct dispatcher *dispatcher; /* NULL without NATS */
    atomic_bool stopping;

    pthread_mutex_t lock;
    pthread_cond_t work_arrived;
    atomic_uint_fast64_t arrivals;
};

static void wake_lanes(void *context)
{
    struct queue *queue = context;

    pthread_mutex_lock(&queue->lock);
    queue->arrivals++;
    pthread_cond_broadcast(&queue->work_arrived);
    pthread_mutex_unlock(&queue->lock);
}

static void pause_after_failure(struct queue *queue, struct lane *lane, const char *doing,
                                const struct error *err)
{
    if (!queue->stopping)
        log_message(LEVEL_ERROR, "queue_stalled", "cannot %s, and will try again: %s", doing,
                    err->message);
    lane_pause(lane, PAUSE_SECONDS);
}

static void run_task(struct queue *queue, struct lane *lane, struct task *task)
{
    AUTO_JSON cJSON *result = cJSON_Duplicate(task->foregone, true);
    double started = clock_seconds();
    struct error failure;
    struct error err;

    activity_begin(queue->settings.activity, task->submission_id);
    lane_hold(lane, task->name, 0);
    enum attempt attempt = result ? ATTEMPT_DONE : lane_run(lane, &task->job, &result, &failure);
    struct credit credit = {lane_name(lane), clock_seconds() - started};

    /* If the server is stopping, the task stays as it is, and the next start takes it up. */
    while (!queue->stopping) {
        if (attempt == ATTEMPT_DONE   ? task_finish(task, result, credit, &err)
            : attempt == ATTEMPT_DIED ? task_put_back(task, &failure, &err)
                                      : task_release(task, &err))
            break;
        pause_after_failure(queue, lane, "store a result", &err);
    }

    activity_end(queue->settings.activity, task->submission_id);
    lane_hold(lane, "", 0);

    /* A check that has passed brings chores for every device. */
    if (attempt != ATTEMPT_DONE || task->job.wants_check)
        queue_announce(queue);
    task_free(task);
}

static void wait_for_work(struct queue *queue, uint64_t arrivals)
{
    pthread_mutex_lock(&queue->lock);
    while (!queue->stopping && queue->arrivals == arrivals)
        pthread_cond_wait(&queue->work_arrived, &queue->lock);
    pthread_mutex_unlock(&queue->lock);
}

static void feed(void *context, struct lane *lane)
{
    struct queue *queue = context;
    uint64_t arrivals = queue->arrivals;
    struct task *task;
    struct error err;

    if (!registry_next_task(queue->registry, queue->settings.schedule, lane_device(lane), &task,
                            &err))
        pause_after_failure(queue, lane, "read the queue", &err);
    else if (task)
        run_task(queue, lane, task);
    else
        wait_for_work(queue, arrivals);
}

static void hear(void *context, const struct worker_status *report)
{
    const struct queue *queue = context;

    registry_hear(queue->registry, report, false);
}

static bool find_devices(struct queue *queue, struct error *err)
{
    const struct fleet_settings *fleet = &queue->settings.fleet;
    struct pool_settings settings = {
        fleet->device, fleet->worker_count, fleet->timeout, "local", feed, hear, queue};

    if (fleet->worker_count == NO_WORKERS) {
        registry_wish_usual(queue->registry, fleet->usual);
        return true;
    }
    if (!pool_create(&settings, &queue->pool, err))
        return false;

    registry_fix_usual(queue->registry, pool_device(queue->pool));
    pool_repeat_reports(queue->pool);
    return true;
}

static bool start_dispatcher(struct queue *queue, struct error *err)
{
    const struct queue_settings *own = &queue->settings;
    struct dispatcher_settings settings = {
        own->fleet.broker, own->fleet.timeout, own->schedule, queue->registry,
        own->activity,     wake_lanes,         queue};

    return registry_recall(queue->registry, err) &&
           dispatcher_start(&settings, &queue->dispatcher, err);
}

bool queue_start(const struct queue_settings *settings, struct queue **out, struct error *err)
{
    struct queue *queue = xcalloc(1, sizeof *queue);

    queue->settings = *settings;
    queue->registry = registry_create(settings->store, settings->activity);
    pthread_mutex_init(&queue->lock, NULL);
    pthread_cond_init(&queue->work_arrived, NULL);

    /* The lanes come last, so that they do not take what other machines still have in hand. */
    if (!find_devices(queue, err) ||
        (settings->fleet.broker.url && !start_dispatcher(queue, err)) ||
        (queue->pool && !pool_start(queue->pool, err))) {
        queue_stop(queue);
        queue_free(queue);
        return false;
    }
    *out = queue;
    return true;
}

void queue_stop(struct queue *queue)
{
    if (queue->pool)
        pool_drain(queue->pool);
    queue->stopping = true;
    wake_lanes(queue);

    if (queue->pool)
        pool_stop(queue->pool);
    if (queue->dispatcher)
        dispatcher_stop(queue->dispatcher);
}

void queue_free(struct queue *queue)
{
    if (queue->pool)
        pool_free(queue->pool);
    if (queue->dispatcher)
        dispatcher_free(queue->dispatcher);
    registry_free(queue->registry);
    pthread_cond_destroy(&queue->work_arrived);
    pthread_mutex_destroy(&queue->lock);
    free(queue);
}

const struct device *queue_device(const struct queue *queue)
{
    return registry_usual(queue->registry);
}

cJSON *queue_devices(struct queue *queue)
{
    cJSON *devices = cJSON_CreateArray();
    const struct device *device;

    for (size_t i = 0; (device = registry_device_at(queue->registry, i)); i++) {
        struct headcount count = registry_count(queue->registry, device);
        cJSON *entry = json_append_object(devices);

        json_add_string(entry, "kind", device_kind_name(device->kind));
        json_add_string(entry, "name", device->name);
        cJSON_AddBoolToObject(entry, "usual", device == queue_device(queue));
        json_add_number(entry, "workers", count.local + count.remote);
    }
    return devices;
}

bool queue_find_device(struct queue *queue, const char *name, const struct device **out,
                       struct error *err)
{
    return registry_find_device(queue->registry, name, out, err);
}

bool queue_stays_usual(struct queue *queue, const struct device *device)
{
    return registry_stays_usual(queue->registry, device);
}

bool queue_has_worker(struct queue *queue, const struct device *device)
{
    struct headcount count = registry_count(queue->registry, device);

    return count.local + count.remote > 0;
}

void queue_announce(struct queue *queue)
{
    wake_lanes(queue);
    if (queue->dispatcher)
        dispatcher_announce(queue->dispatcher);
}

struct registry *queue_registry(const struct queue *queue)
{
    return queue->registry;
}
