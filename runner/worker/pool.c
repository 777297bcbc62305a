#include "runner/worker/pool.h"

#include "base/clock.h"
#include "base/cores.h"
#include "base/file.h"
#include "base/memory.h"
#include "base/text.h"
#include "runner/core/verdict.h"

#include <math.h>
#include <stdatomic.h>
#include <stdio.h>

/* A service manager signals every process at once, so a worker may end just before its owner hears
 * that it should stop. That must not cost the job a try. */
#define STOP_NOTICE_SECONDS 0.2

/* A faulty worker tries itself again after a rest, which doubles each time. */
#define FIRST_REST_SECONDS 2
#define LONGEST_REST_SECONDS 120

/* How long a job may wait for its turn on the card before it goes back, in worker timeouts. */
#define TURN_TIMEOUTS 10

/* A compile keeps two cores busy, and four workers keep one GPU busy. Each has three contexts. */
#define CORES_PER_WORKER 4
#define GPU_BYTES_PER_WORKER (6 * GIB)
#define USUAL_WORKER_LIMIT 4

/* Only its own thread changes it; `worker` and `report` only with the pool's lock. */
struct lane {
    struct pool *pool;
    int index;
    pthread_t thread;
    bool has_thread;
    char *card; /* NULL unless there are several */
    struct device device;
    struct worker *worker;
    struct worker_status report;
    double rest;
    char *suspect; /* the source that it had in hand when it was last found faulty */
};

struct pool {
    struct pool_settings settings;
    struct device device;
    struct lane *lanes;
    int count;

    atomic_bool draining;
    atomic_bool stopping;
    atomic_int running;
    pthread_mutex_t lock;
    pthread_cond_t ending;
};

/* With the lock held. */
static void tell(struct lane *lane)
{
    struct pool *pool = lane->pool;
    struct worker_status *report = &lane->report;

    if (report->state != WORKER_GONE)
        report->state = report->trouble[0]  ? WORKER_FAULTY
                        : pool->draining    ? WORKER_DRAINING
                        : report->ticket[0] ? WORKER_BUSY
                        : lane->worker      ? WORKER_IDLE
                                            : WORKER_STARTING;
    pool->settings.hear(pool->settings.context, report);
}

static void tell_and_unlock(struct lane *lane)
{
    tell(lane);
    pthread_mutex_unlock(&lane->pool->lock);
}

static void set_worker(struct lane *lane, struct worker *worker)
{
    struct worker *previous = lane->worker;

    pthread_mutex_lock(&lane->pool->lock);
    lane->worker = worker;
    if (worker && lane->pool->stopping)
        worker_interrupt(worker);
    snprintf(lane->report.device, sizeof lane->report.device, "%s", lane->device.name);
    tell_and_unlock(lane);

    worker_stop(previous);
}

static void set_trouble(struct lane *lane, const char *trouble)
{
    pthread_mutex_lock(&lane->pool->lock);
    snprintf(lane->report.trouble, sizeof lane->report.trouble, "%s", trouble);
    tell_and_unlock(lane);
}

static void set_progress(void *context, const struct progress *progress)
{
    struct lane *lane = context;

    pthread_mutex_lock(&lane->pool->lock);
    lane->report.progress = *progress;
    tell_and_unlock(lane);
}

void lane_hold(struct lane *lane, const char *ticket, int delivery)
{
    pthread_mutex_lock(&lane->pool->lock);
    snprintf(lane->report.ticket, sizeof lane->report.ticket, "%s", ticket);
    lane->report.delivery = delivery;
    lane->report.progress = (struct progress){0};
    tell_and_unlock(lane);
}

static bool wait_unless(struct pool *pool, const atomic_bool *flag, double seconds)
{
    double deadline = clock_seconds() + seconds;

    pthread_mutex_lock(&pool->lock);
    while (!*flag && clock_wait_until(&pool->ending, &pool->lock, deadline))
        continue;
    pthread_mutex_unlock(&pool->lock);
    return !*flag;
}

bool lane_pause(struct lane *lane, double seconds)
{
    return wait_unless(lane->pool, &lane->pool->stopping, seconds);
}

static void become_faulty(struct lane *lane, const char *what, const struct error *why)
{
    AUTO_FREE char *trouble = xformat("It %s: %s", what, why->message);

    if (lane_pause(lane, STOP_NOTICE_SECONDS))
        set_trouble(lane, trouble);
    set_worker(lane, NULL);
    lane->rest = fmin(fmax(2 * lane->rest, FIRST_REST_SECONDS), LONGEST_REST_SECONDS);
}

static bool passes_test(struct lane *lane, struct error *err)
{
    if (worker_test(lane->worker, err))
        return true;

    become_faulty(lane, "fails a kernel that is known to be right", err);
    return false;
}

/* Nothing of the job has a part in the test, so no job can make a sound device fail it. */
static enum attempt weigh_judge_error(struct lane *lane, const struct job *job, struct error *err)
{
    if (passes_test(lane, err))
        return ATTEMPT_DONE;

    /* A job that does break devices must not go round for ever. */
    bool again = lane->suspect && string_equal(lane->suspect, job->source);
    free(lane->suspect);
    lane->suspect = xstrdup(job->source);
    return again ? ATTEMPT_DIED : ATTEMPT_VOID;
}

enum attempt lane_run(struct lane *lane, const struct job *job, cJSON **result, struct error *err)
{
    struct progress_listener listener = {set_progress, lane};
    enum attempt attempt = ATTEMPT_DONE;
    AUTO_JSON cJSON *graded = NULL;

    bool ran = job->source ? worker_grade(lane->worker, job, listener, &graded, err)
                           : worker_prepare(lane->worker, job->problem, err);
    if (!ran && err->kind == ERROR_FULL) {
        become_faulty(lane, "has no room to compile", err);
        attempt = ATTEMPT_VOID;
    } else if (!ran && string_equal(lane->report.progress.stage, "waiting")) {
        become_faulty(lane, "did not get its turn on the card", err);
        attempt = ATTEMPT_VOID;
    } else if (!ran) {
        set_worker(lane, NULL);
        lane_pause(lane, STOP_NOTICE_SECONDS);
        attempt = lane->pool->draining ? ATTEMPT_VOID : ATTEMPT_DIED;
    } else if (job->source && string_equal(json_string(graded, "verdict", ""),
                                           verdict_name(VERDICT_JUDGE_ERROR))) {
        attempt = weigh_judge_error(lane, job, err);
    }

    /* The signal that stops the pool may have hit the sandboxes too, and spoilt the result. */
    if (lane->pool->stopping) {
        error_set(err, ERROR_SYSTEM, "the worker was stopped");
        return ATTEMPT_VOID;
    }
    if (attempt == ATTEMPT_DONE) {
        *result = graded;
        graded = NULL;
    }
    return attempt;
}

static bool start_worker(const struct pool *pool, enum device_choice device, const char *card,
                         struct worker **out, struct error *err)
{
    int timeout = pool->settings.timeout;
    struct worker_settings settings = {device, card, timeout, TURN_TIMEOUTS * timeout};

    return worker_start(&settings, out, err);
}

static void replace_worker(struct lane *lane)
{
    struct worker *worker = NULL;
    struct error err;

    if (!wait_unless(lane->pool, &lane->pool->draining, lane->rest))
        return;

    bool started = start_worker(lane->pool, lane->pool->settings.device, lane->card, &worker, &err);
    if (started && lane->device.name[0] &&
        !string_equal(lane->device.name, worker_device(worker)->name))
        started = fail_system(&err, "its device is now the %s", worker_device(worker)->name);
    if (!started) {
        worker_stop(worker);
        become_faulty(lane, "cannot start", &err);
        return;
    }

    lane->device = *worker_device(worker);
    set_worker(lane, worker);
    if (lane->report.trouble[0] && passes_test(lane, &err)) {
        lane->rest = 0;
        set_trouble(lane, "");
    }
}

static void *run_lane(void *context)
{
    struct lane *lane = context;
    struct pool *pool = lane->pool;

    while (!pool->draining) {
        if (lane->worker)
            pool->settings.feed(pool->settings.context, lane);
        else
            replace_worker(lane);
    }

    pthread_mutex_lock(&pool->lock);
    lane->report.state = WORKER_GONE;
    pthread_mutex_unlock(&pool->lock);
    set_worker(lane, NULL);
    pool->running--;
    return NULL;
}

static int usual_worker_count(const struct device *device, int cards)
{
    int count = cores_usable() / CORES_PER_WORKER / cards;
    int with_room = (int)(device->memory_bytes / GPU_BYTES_PER_WORKER);

    if (device->kind == DEVICE_GPU && with_room < count)
        count = with_room;
    return count < 1 ? 1 : count < USUAL_WORKER_LIMIT ? count : USUAL_WORKER_LIMIT;
}

/* The lanes of one device. `first` is NULL if no worker could start on it; they will try again. */
static void add_lanes(struct pool *pool, const char *card, struct worker *first, int cards)
{
    struct device device = first ? *worker_device(first) : (struct device){DEVICE_GPU};
    int asked = pool->settings.worker_count;
    int count = asked ? asked : usual_worker_count(&device, cards);

    for (int i = 0; i < count; i++) {
        pool->lanes = xgrow(pool->lanes, pool->count, sizeof *pool->lanes);

        struct lane *lane = &pool->lanes[pool->count];
        *lane = (struct lane){pool, pool->count++, .card = card ? xstrdup(card) : NULL,
                              .device = device, .worker = i == 0 ? first : NULL};
        snprintf(lane->report.name, sizeof lane->report.name, "%s-%d", pool->settings.name,
                 pool->count);
        snprintf(lane->report.device, sizeof lane->report.device, "%s", device.name);
    }
}

/* False, with no lanes added, if none of them starts. */
static bool add_cards(struct pool *pool, int cards)
{
    AUTO_FREE struct worker **firsts = xcalloc(cards, sizeof *firsts);
    AUTO_NAMES char **names = xcalloc(cards + 1, sizeof *names);
    bool any_started = false;

    for (int i = 0; i < cards; i++) {
        struct error met_again_by_its_lane;

        names[i] = device_visible_alone(i);
        if (start_worker(pool, DEVICE_CHOICE_GPU, names[i], &firsts[i], &met_again_by_its_lane) &&
            !any_started) {
            pool->device = *worker_device(firsts[i]);
            any_started = true;
        }
    }
    for (int i = 0; any_started && i < cards; i++)
        add_lanes(pool, names[i], firsts[i], cards);
    return any_started;
}

/* The first worker counts the cards, even if the one that it would use is bad. */
static bool find_lanes(struct pool *pool, struct error *err)
{
    enum device_choice choice = pool->settings.device;
    struct worker *first;

    if (!start_worker(pool, choice == DEVICE_CHOICE_GPU ? DEVICE_CHOICE_AUTO : choice, NULL, &first,
                      err))
        return false;

    pool->device = *worker_device(first);
    if (pool->device.visible_count > 1 && add_cards(pool, pool->device.visible_count)) {
        worker_stop(first);
        return true;
    }
    if (choice == DEVICE_CHOICE_GPU && pool->device.kind != DEVICE_GPU) {
        worker_stop(first);
        return device_fail_without_gpu(pool->device.fallback, err);
    }

    add_lanes(pool, NULL, first, 1);
    return true;
}

bool pool_create(const struct pool_settings *settings, struct pool **out, struct error *err)
{
    struct pool *pool = xcalloc(1, sizeof *pool);

    pool->settings = *settings;
    pthread_mutex_init(&pool->lock, NULL);
    pthread_cond_init(&pool->ending, NULL);
    if (!find_lanes(pool, err)) {
        pool_free(pool);
        return false;
    }

    /* Once a GPU has been found, no later worker may fall back to the emulator. */
    if (pool->device.kind == DEVICE_GPU)
        pool->settings.device = DEVICE_CHOICE_GPU;
    *out = pool;
    return true;
}

bool pool_start(struct pool *pool, struct error *err)
{
    for (struct lane *lane = pool->lanes; lane < pool->lanes + pool->count; lane++) {
        lane->has_thread = pthread_create(&lane->thread, NULL, run_lane, lane) == 0;
        if (!lane->has_thread)
            return fail_system(err, "cannot start a thread for a worker");
        pool->running++;
    }
    return true;
}

void pool_repeat_reports(struct pool *pool)
{
    pthread_mutex_lock(&pool->lock);
    for (int i = 0; i < pool->count; i++)
        tell(&pool->lanes[i]);
    pthread_mutex_unlock(&pool->lock);
}

void pool_drain(struct pool *pool)
{
    pthread_mutex_lock(&pool->lock);
    pool->draining = true;
    pthread_cond_broadcast(&pool->ending);
    pthread_mutex_unlock(&pool->lock);
}

bool pool_has_ended(struct pool *pool)
{
    return pool->running == 0;
}

void pool_stop(struct pool *pool)
{
    pthread_mutex_lock(&pool->lock);
    pool->draining = true;
    pool->stopping = true;
    for (int i = 0; i < pool->count; i++) {
        if (pool->lanes[i].worker)
            worker_interrupt(pool->lanes[i].worker);
    }
    pthread_cond_broadcast(&pool->ending);
    pthread_mutex_unlock(&pool->lock);

    for (int i = 0; i < pool->count; i++) {
        if (pool->lanes[i].has_thread)
            pthread_join(pool->lanes[i].thread, NULL);
    }
}

void pool_free(struct pool *pool)
{
    for (int i = 0; i < pool->count; i++) {
        worker_stop(pool->lanes[i].worker);
        free(pool->lanes[i].card);
        free(pool->lanes[i].suspect);
    }
    pthread_cond_destroy(&pool->ending);
    pthread_mutex_destroy(&pool->lock);
    free(pool->lanes);
    free(pool);
}

const struct device *pool_device(const struct pool *pool)
{
    return &pool->device;
}

int pool_size(const struct pool *pool)
{
    return pool->count;
}

int lane_index(const struct lane *lane)
{
    return lane->index;
}

const char *lane_name(const struct lane *lane)
{
    return lane->report.name;
}

const struct device *lane_device(const struct lane *lane)
{
    return &lane->device;
}
