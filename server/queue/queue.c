#include "server/queue/queue.h"

#include "base/memory.h"

#include <stdatomic.h>

#define PAUSE_SECONDS 3 /* before another try at the store */

struct queue {
    struct task_context context;
    struct registry *registry;
    struct pool *pool; /* NULL with no workers here */
    atomic_bool stopping;
};

static void pause_after_failure(struct queue *queue, struct slot *slot, const char *doing,
                                const struct error *err)
{
    if (!queue->stopping)
        log_message(LEVEL_ERROR, "queue_stalled", "cannot %s, and will try again: %s", doing,
                    err->message);
    slot_pause(slot, PAUSE_SECONDS);
}

static void run_task(struct queue *queue, struct slot *slot, struct task *task)
{
    struct job_attempt attempt = {ATTEMPT_DONE, task->foregone, .worker = slot_name(slot)};
    bool settled = false;
    struct error err;

    task->foregone = NULL;
    slot_hold(slot, task->name, 0);
    if (!attempt.result)
        attempt = slot_run(slot, &task->job);

    /* If the server is stopping, the task stays as it is, and the next start takes it up. */
    while (!queue->stopping && !(settled = task_settle(task, &attempt, &err)))
        pause_after_failure(queue, slot, "store a result", &err);
    if (!settled)
        task_free(task);

    slot_hold(slot, "", 0);
    result_free(attempt.result);
}

static bool feed(void *context, struct slot *slot)
{
    struct queue *queue = context;
    uint64_t announcements = activity_count_announcements(queue->context.activity);
    struct task *task;
    struct error err;

    if (queue->stopping)
        return false;

    if (!schedule_next(&queue->context, queue->registry, slot_device(slot), &task, &err))
        pause_after_failure(queue, slot, "read the queue", &err);
    else if (task)
        run_task(queue, slot, task);
    else
        activity_await_work(queue->context.activity, announcements);
    return true;
}

static void hear(void *context, const struct worker_status *status)
{
    const struct queue *queue = context;

    registry_hear(queue->registry, status, false);
}

static bool find_devices(struct queue *queue, const struct local_workers *workers,
                         struct error *err)
{
    struct pool_settings settings = {
        .use = POOL_SERVICE,
        .device = workers->device,
        .worker_count = workers->count,
        .timeout = workers->timeout,
        .name = "local",
        .feed = feed,
        .hear = hear,
        .context = queue,
    };

    if (workers->count == NO_WORKERS) {
        registry_wish_usual(queue->registry, workers->usual);
        return true;
    }
    if (!pool_create(&settings, &queue->pool, err))
        return false;

    registry_fix_usual(queue->registry, pool_device(queue->pool));
    pool_repeat_statuses(queue->pool);
    return true;
}

bool queue_create(struct store *store, struct problem_set *problems, struct activity *activity,
                  const struct local_workers *workers, struct queue **out, struct error *err)
{
    struct queue *queue = xcalloc(1, sizeof *queue);

    queue->context = (struct task_context){store, problems, preparations_create(), activity};
    queue->registry = registry_create(store, activity);
    if (!claims_return_all(store, err) || !find_devices(queue, workers, err)) {
        queue_free(queue);
        return false;
    }
    *out = queue;
    return true;
}

bool queue_start(struct queue *queue, struct error *err)
{
    return !queue->pool || pool_start(queue->pool, err);
}

void queue_stop(struct queue *queue)
{
    if (!queue->pool)
        return;

    pool_drain(queue->pool);
    queue->stopping = true;
    queue_announce(queue);
    pool_stop(queue->pool);
}

void queue_free(struct queue *queue)
{
    if (queue->pool)
        pool_free(queue->pool);
    registry_free(queue->registry);
    preparations_free(queue->context.preparations);
    free(queue);
}

const struct device *queue_device(const struct queue *queue)
{
    return registry_usual(queue->registry);
}

bool queue_offered_device(struct queue *queue, size_t index, struct offered_device *out)
{
    const struct device *device = registry_device_at(queue->registry, index);

    if (!device)
        return false;

    struct worker_count count = registry_count(queue->registry, device);
    *out =
        (struct offered_device){device, device == queue_device(queue), count.local + count.remote};
    return true;
}

cJSON *offered_device_to_json(const struct offered_device *offered)
{
    cJSON *json = cJSON_CreateObject();

    json_add_string(json, "kind", device_kind_name(offered->device->kind));
    json_add_string(json, "name", offered->device->name);
    cJSON_AddBoolToObject(json, "usual", offered->is_usual);
    json_add_number(json, "workers", offered->workers);
    return json;
}

bool queue_has_worker(struct queue *queue, const struct device *device)
{
    struct worker_count count = registry_count(queue->registry, device);

    return count.local + count.remote > 0;
}

void queue_announce(struct queue *queue)
{
    activity_announce_work(queue->context.activity);
}

struct registry *queue_registry(const struct queue *queue)
{
    return queue->registry;
}

const struct task_context *queue_task_context(const struct queue *queue)
{
    return &queue->context;
}
