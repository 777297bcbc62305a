#include "server/queue.h"

#include "base/clock.h"
#include "base/cores.h"
#include "base/memory.h"
#include "base/text.h"
#include "runner/worker.h"

#include <pthread.h>
#include <stdatomic.h>

#define PAUSE_SECONDS 3 /* before another try at the store, or at starting a worker */

/* A service manager signals every process at once, so a worker may end just before the server hears
 * that it should stop. That must not cost the job a try. */
#define STOP_NOTICE_SECONDS 0.2

/* A compile keeps two cores busy, and four workers keep one GPU busy. Each has three contexts. */
#define CORES_PER_WORKER 4
#define GPU_BYTES_PER_WORKER (6 * GIB)
#define USUAL_WORKER_LIMIT 4

/* One worker and its thread. Only that thread changes it, and only with the queue's lock. */
struct lane {
    struct queue *queue;
    pthread_t thread;
    bool has_thread;
    struct worker *worker;
    int64_t submission_id; /* 0 unless it is grading one */
};

struct queue {
    struct queue_settings settings;
    struct device device;
    struct lane *lanes;
    atomic_bool stopping;

    pthread_mutex_t lock;
    pthread_cond_t work_arrived;
    atomic_uint_fast64_t arrivals;
};

static void pause_unless_stopping(struct queue *queue, double seconds)
{
    double deadline = clock_seconds() + seconds;

    pthread_mutex_lock(&queue->lock);
    while (!queue->stopping && clock_wait_until(&queue->work_arrived, &queue->lock, deadline))
        continue;
    pthread_mutex_unlock(&queue->lock);
}

static void pause_after_failure(struct queue *queue, const char *doing, const struct error *err)
{
    if (!queue->stopping)
        log_message(LEVEL_ERROR, "queue_stalled", "cannot %s, and will try again: %s", doing,
                    err->message);
    pause_unless_stopping(queue, PAUSE_SECONDS);
}

static void set_worker(struct lane *lane, struct worker *worker)
{
    struct worker *previous = lane->worker;

    pthread_mutex_lock(&lane->queue->lock);
    lane->worker = worker;
    pthread_mutex_unlock(&lane->queue->lock);

    if (previous)
        worker_stop(previous);
}

static void set_submission(struct lane *lane, int64_t id)
{
    pthread_mutex_lock(&lane->queue->lock);
    lane->submission_id = id;
    pthread_mutex_unlock(&lane->queue->lock);
}

static void set_progress(void *context, const struct progress *progress)
{
    struct lane *lane = context;

    activity_report(lane->queue->settings.activity, lane->submission_id, progress);
}

/* False if the worker has failed, and is gone. */
static bool run_job(struct lane *lane, const struct job *job, cJSON **result, struct error *err)
{
    struct progress_listener listener = {set_progress, lane};

    if (job->source ? worker_grade(lane->worker, job, listener, result, err)
                    : worker_prepare(lane->worker, job->problem, err))
        return true;

    set_worker(lane, NULL);
    pause_unless_stopping(lane->queue, STOP_NOTICE_SECONDS);
    return false;
}

static void run_task(struct lane *lane, struct task *task)
{
    struct queue *queue = lane->queue;
    AUTO_JSON cJSON *result = cJSON_Duplicate(task->foregone, true);
    struct error failure;
    struct error err;

    set_submission(lane, task->submission_id);
    activity_begin(queue->settings.activity, task->submission_id);
    bool ran = result || run_job(lane, &task->job, &result, &failure);

    /* The signal that stops the server may have hit the sandboxes too, and spoilt the result. The
     * task stays as it is, and the next start takes it up. */
    while (!queue->stopping) {
        if (ran ? task_finish(task, result, &err) : task_put_back(task, &failure, &err))
            break;
        pause_after_failure(queue, "store a result", &err);
    }

    activity_end(queue->settings.activity, task->submission_id);
    task_free(task);
    set_submission(lane, 0);
    if (!ran)
        queue_announce(queue);
}

static void wait_for_work(struct queue *queue, uint64_t arrivals)
{
    pthread_mutex_lock(&queue->lock);
    while (!queue->stopping && queue->arrivals == arrivals)
        pthread_cond_wait(&queue->work_arrived, &queue->lock);
    pthread_mutex_unlock(&queue->lock);
}

static bool start_worker(struct lane *lane, struct error *err)
{
    struct worker *worker;

    if (!worker_start(lane->queue->settings.device, &worker, err))
        return false;

    set_worker(lane, worker);
    return true;
}

static void *run_lane(void *context)
{
    struct lane *lane = context;
    struct queue *queue = lane->queue;

    while (!queue->stopping) {
        uint64_t arrivals = queue->arrivals;
        struct task *task;
        struct error err;

        if (!lane->worker) {
            if (!start_worker(lane, &err))
                pause_after_failure(queue, "start a worker", &err);
        } else if (!schedule_next(queue->settings.schedule, &queue->device, &task, &err)) {
            pause_after_failure(queue, "read the queue", &err);
        } else if (task) {
            run_task(lane, task);
        } else {
            wait_for_work(queue, arrivals);
        }
    }
    return NULL;
}

static int usual_worker_count(const struct device *device)
{
    int count = cores_usable() / CORES_PER_WORKER;
    int with_room = (int)(device->memory_bytes / GPU_BYTES_PER_WORKER);

    if (device->kind == DEVICE_GPU && with_room < count)
        count = with_room;
    return count < 1 ? 1 : count < USUAL_WORKER_LIMIT ? count : USUAL_WORKER_LIMIT;
}

static bool start_lanes(struct queue *queue, struct error *err)
{
    if (!start_worker(&queue->lanes[0], err))
        return false;

    /* Once a GPU has been found, no later worker may fall back to the emulator. */
    queue->device = *worker_device(queue->lanes[0].worker);
    if (queue->device.kind == DEVICE_GPU)
        queue->settings.device = DEVICE_CHOICE_GPU;
    if (queue->settings.worker_count == 0)
        queue->settings.worker_count = usual_worker_count(&queue->device);

    for (int i = 0; i < queue->settings.worker_count; i++) {
        struct lane *lane = &queue->lanes[i];

        lane->has_thread = pthread_create(&lane->thread, NULL, run_lane, lane) == 0;
        if (!lane->has_thread)
            return fail_system(err, "cannot start a thread for a worker");
    }
    return true;
}

bool queue_start(const struct queue_settings *settings, struct queue **out, struct error *err)
{
    struct queue *queue = xcalloc(1, sizeof *queue);

    queue->settings = *settings;
    pthread_mutex_init(&queue->lock, NULL);
    pthread_cond_init(&queue->work_arrived, NULL);

    int lanes = settings->worker_count > 0 ? settings->worker_count : USUAL_WORKER_LIMIT;
    queue->lanes = xcalloc(lanes, sizeof *queue->lanes);
    for (int i = 0; i < lanes; i++)
        queue->lanes[i].queue = queue;

    if (!start_lanes(queue, err)) {
        queue_stop(queue);
        queue_free(queue);
        return false;
    }
    *out = queue;
    return true;
}

void queue_stop(struct queue *queue)
{
    pthread_mutex_lock(&queue->lock);
    queue->stopping = true;
    for (int i = 0; i < queue->settings.worker_count; i++) {
        if (queue->lanes[i].worker)
            worker_interrupt(queue->lanes[i].worker);
    }
    pthread_cond_broadcast(&queue->work_arrived);
    pthread_mutex_unlock(&queue->lock);

    for (int i = 0; i < queue->settings.worker_count; i++) {
        if (queue->lanes[i].has_thread)
            pthread_join(queue->lanes[i].thread, NULL);
        set_worker(&queue->lanes[i], NULL);
    }
}

void queue_free(struct queue *queue)
{
    pthread_cond_destroy(&queue->work_arrived);
    pthread_mutex_destroy(&queue->lock);
    free(queue->lanes);
    free(queue);
}

const struct device *queue_device(const struct queue *queue)
{
    return &queue->device;
}

void queue_announce(struct queue *queue)
{
    pthread_mutex_lock(&queue->lock);
    queue->arrivals++;
    pthread_cond_broadcast(&queue->work_arrived);
    pthread_mutex_unlock(&queue->lock);
}

cJSON *queue_workers(struct queue *queue)
{
    cJSON *workers = cJSON_CreateArray();

    pthread_mutex_lock(&queue->lock);
    for (int i = 0; i < queue->settings.worker_count; i++) {
        const struct lane *lane = &queue->lanes[i];
        AUTO_FREE char *name = xformat("local-%d", i + 1);
        cJSON *worker = json_append_object(workers);

        json_add_string(worker, "name", name);
        json_add_string(worker, "device", queue->device.name);
        json_add_string(worker, "state",
                        !lane->worker         ? "starting"
                        : lane->submission_id ? "busy"
                                              : "idle");
        if (lane->submission_id)
            json_add_number(worker, "submission", (double)lane->submission_id);
    }
    pthread_mutex_unlock(&queue->lock);
    return workers;
}
