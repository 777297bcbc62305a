#include "runner/worker/pool.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/memory.h"
#include "base/text.h"
#include "runner/worker/sizing.h"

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

/* Only its own thread changes it; `worker` and `status` only with the pool's lock. */
struct slot {
    struct pool *pool;
    int index;
    pthread_t thread;
    bool has_thread;
    char *card; /* NULL unless there are several */
    struct device device;
    struct worker *worker;
    struct worker_status status;
    double rest;
    char *suspect; /* the source that it had in hand when it was last found faulty */
};

struct pool {
    struct pool_settings settings;
    struct device device;
    struct slot *slots;
    int count;

    atomic_bool draining;
    atomic_bool stopping;
    atomic_int running;
    pthread_mutex_t lock;
    pthread_cond_t ending;
};

/* With the lock held. */
static void tell(struct slot *slot)
{
    struct pool *pool = slot->pool;
    struct worker_status *status = &slot->status;

    if (status->state != WORKER_GONE)
        status->state = status->trouble[0]  ? WORKER_FAULTY
                        : pool->draining    ? WORKER_DRAINING
                        : status->ticket[0] ? WORKER_BUSY
                        : slot->worker      ? WORKER_IDLE
                                            : WORKER_STARTING;
    if (pool->settings.hear)
        pool->settings.hear(pool->settings.context, status);
}

static void tell_and_unlock(struct slot *slot)
{
    tell(slot);
    pthread_mutex_unlock(&slot->pool->lock);
}

static void set_worker(struct slot *slot, struct worker *worker)
{
    struct worker *previous = slot->worker;

    pthread_mutex_lock(&slot->pool->lock);
    slot->worker = worker;
    if (worker && slot->pool->stopping)
        worker_interrupt(worker);
    snprintf(slot->status.device, sizeof slot->status.device, "%s", slot->device.name);
    tell_and_unlock(slot);

    worker_stop(previous);
}

static void set_trouble(struct slot *slot, const char *trouble)
{
    pthread_mutex_lock(&slot->pool->lock);
    snprintf(slot->status.trouble, sizeof slot->status.trouble, "%s", trouble);
    tell_and_unlock(slot);
}

static void set_progress(void *context, const struct progress *progress)
{
    struct slot *slot = context;

    pthread_mutex_lock(&slot->pool->lock);
    slot->status.progress = *progress;
    tell_and_unlock(slot);
}

void slot_hold(struct slot *slot, const char *ticket, int delivery)
{
    pthread_mutex_lock(&slot->pool->lock);
    snprintf(slot->status.ticket, sizeof slot->status.ticket, "%s", ticket);
    slot->status.delivery = delivery;
    slot->status.progress = (struct progress){0};
    tell_and_unlock(slot);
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

bool slot_pause(struct slot *slot, double seconds)
{
    return wait_unless(slot->pool, &slot->pool->stopping, seconds);
}

static void become_faulty(struct slot *slot, const char *what, const struct error *why)
{
    AUTO_FREE char *trouble = xformat("It %s: %s", what, why->message);

    if (slot_pause(slot, STOP_NOTICE_SECONDS))
        set_trouble(slot, trouble);
    set_worker(slot, NULL);
    slot->rest = fmin(fmax(2 * slot->rest, FIRST_REST_SECONDS), LONGEST_REST_SECONDS);
}

static bool passes_test(struct slot *slot, struct error *err)
{
    if (worker_test(slot->worker, err))
        return true;

    become_faulty(slot, "fails a kernel that is known to be right", err);
    return false;
}

static bool start_worker(const struct pool *pool, enum device_choice device, const char *card,
                         struct worker **out, struct error *err)
{
    int timeout = pool->settings.timeout;
    int turn_timeout = pool->settings.use == POOL_SERVICE ? TURN_TIMEOUTS * timeout : 0;

    return worker_start(&(struct worker_settings){device, card, timeout, turn_timeout}, out, err);
}

static bool fill_slot(struct slot *slot, struct error *err)
{
    struct worker *worker;

    if (!start_worker(slot->pool, slot->pool->settings.device, slot->card, &worker, err))
        return false;
    if (slot->device.name[0] && !string_equal(slot->device.name, worker_device(worker)->name)) {
        error_set(err, ERROR_SYSTEM, "its device is now the %s", worker_device(worker)->name);
        worker_stop(worker);
        return false;
    }

    slot->device = *worker_device(worker);
    set_worker(slot, worker);
    return true;
}

/* Nothing of the job has a part in the test, so no job can make a sound device fail it. */
static void weigh_judge_error(struct slot *slot, const struct job *job, struct job_attempt *attempt)
{
    if (passes_test(slot, &attempt->failure))
        return;

    /* A job that does break devices must not go round for ever. */
    bool again = slot->suspect && string_equal(slot->suspect, job->source);
    free(slot->suspect);
    slot->suspect = xstrdup(job->source);
    attempt->end = again ? ATTEMPT_DIED : ATTEMPT_VOID;
}

/* Tells the failures of a service's device from those that the job may have caused. */
static void weigh_failure(struct slot *slot, struct job_attempt *attempt)
{
    attempt->end = ATTEMPT_VOID;
    if (attempt->failure.kind == ERROR_FULL) {
        become_faulty(slot, "has no room to compile", &attempt->failure);
    } else if (string_equal(slot->status.progress.stage, "waiting")) {
        become_faulty(slot, "did not get its turn on the card", &attempt->failure);
    } else {
        set_worker(slot, NULL);
        slot_pause(slot, STOP_NOTICE_SECONDS);
        attempt->end = slot->pool->draining ? ATTEMPT_VOID : ATTEMPT_DIED;
    }
}

struct job_attempt slot_run(struct slot *slot, const struct job *job)
{
    bool is_service = slot->pool->settings.use == POOL_SERVICE;
    struct progress_listener listener = {set_progress, slot};
    struct job_attempt attempt = {ATTEMPT_DONE, .worker = slot_name(slot)};
    double started = clock_seconds();

    bool ran = (slot->worker || fill_slot(slot, &attempt.failure)) &&
               worker_run(slot->worker, job, listener, &attempt.result, &attempt.failure);
    if (!ran && is_service) {
        weigh_failure(slot, &attempt);
    } else if (!ran) {
        set_worker(slot, NULL);
        attempt.end = ATTEMPT_DIED;
    } else if (is_service && attempt.result && attempt.result->verdict == VERDICT_JUDGE_ERROR) {
        weigh_judge_error(slot, job, &attempt);
    }

    /* The signal that stops the pool may have hit the sandboxes too, and spoilt the result. */
    if (slot->pool->stopping) {
        error_set(&attempt.failure, ERROR_SYSTEM, "the worker was stopped");
        attempt.end = ATTEMPT_VOID;
    }
    if (attempt.end != ATTEMPT_DONE) {
        result_free(attempt.result);
        attempt.result = NULL;
    }
    attempt.seconds = clock_seconds() - started;
    return attempt;
}

static void replace_worker(struct slot *slot)
{
    struct error err;

    if (!wait_unless(slot->pool, &slot->pool->draining, slot->rest))
        return;

    if (!fill_slot(slot, &err)) {
        become_faulty(slot, "cannot start", &err);
    } else if (slot->status.trouble[0] && passes_test(slot, &err)) {
        slot->rest = 0;
        set_trouble(slot, "");
    }
}

static void *run_slot(void *context)
{
    struct slot *slot = context;
    struct pool *pool = slot->pool;

    while (!pool->draining) {
        if (!slot->worker && pool->settings.use == POOL_SERVICE)
            replace_worker(slot);
        else if (!pool->settings.feed(pool->settings.context, slot))
            break;
    }

    pthread_mutex_lock(&pool->lock);
    slot->status.state = WORKER_GONE;
    pthread_mutex_unlock(&pool->lock);
    set_worker(slot, NULL);
    pool->running--;
    return NULL;
}

static int count_slots(const struct pool_settings *settings, const struct device *device, int cards)
{
    int asked = settings->worker_count;

    if (settings->use == POOL_SERVICE)
        return asked ? asked : workers_for_service(device, cards);

    int wanted = asked ? asked : workers_for_batch(device);
    return wanted < settings->job_count ? wanted : settings->job_count;
}

/* The slots of one device. `first` is NULL if no worker could start on it; they will try again. */
static void add_slots(struct pool *pool, const char *card, struct worker *first, int cards)
{
    struct device device = first ? *worker_device(first) : (struct device){DEVICE_GPU};
    int count = count_slots(&pool->settings, &device, cards);

    for (int i = 0; i < count; i++) {
        pool->slots = xgrow(pool->slots, pool->count, sizeof *pool->slots);

        struct slot *slot = &pool->slots[pool->count];
        *slot = (struct slot){pool, pool->count++, .card = card ? xstrdup(card) : NULL,
                              .device = device, .worker = i == 0 ? first : NULL};
        snprintf(slot->status.name, sizeof slot->status.name, "%s-%d", pool->settings.name,
                 pool->count);
        snprintf(slot->status.device, sizeof slot->status.device, "%s", device.name);
    }
}

/* False, with no slots added, if none of them starts. */
static bool add_cards(struct pool *pool, int cards)
{
    AUTO_FREE struct worker **firsts = xcalloc(cards, sizeof *firsts);
    AUTO_NAMES char **names = xcalloc(cards + 1, sizeof *names);
    bool any_started = false;

    for (int i = 0; i < cards; i++) {
        struct error met_again_by_its_slot;

        names[i] = device_visible_alone(i);
        if (start_worker(pool, DEVICE_CHOICE_GPU, names[i], &firsts[i], &met_again_by_its_slot) &&
            !any_started) {
            pool->device = *worker_device(firsts[i]);
            any_started = true;
        }
    }
    for (int i = 0; any_started && i < cards; i++)
        add_slots(pool, names[i], firsts[i], cards);
    return any_started;
}

/* A service's first worker counts the cards, even if the one that it would use is bad. */
static bool find_slots(struct pool *pool, struct error *err)
{
    enum device_choice choice = pool->settings.device;
    bool counts_cards = pool->settings.use == POOL_SERVICE;
    struct worker *first;

    if (!start_worker(pool,
                      counts_cards && choice == DEVICE_CHOICE_GPU ? DEVICE_CHOICE_AUTO : choice,
                      NULL, &first, err))
        return false;

    pool->device = *worker_device(first);
    if (counts_cards && pool->device.visible_count > 1 &&
        add_cards(pool, pool->device.visible_count)) {
        worker_stop(first);
        return true;
    }
    if (choice == DEVICE_CHOICE_GPU && pool->device.kind != DEVICE_GPU) {
        worker_stop(first);
        return device_fail_without_gpu(pool->device.fallback, err);
    }

    add_slots(pool, NULL, first, 1);
    return true;
}

bool pool_create(const struct pool_settings *settings, struct pool **out, struct error *err)
{
    struct pool *pool = xcalloc(1, sizeof *pool);

    pool->settings = *settings;
    pthread_mutex_init(&pool->lock, NULL);
    pthread_cond_init(&pool->ending, NULL);
    if (!find_slots(pool, err)) {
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
    for (struct slot *slot = pool->slots; slot < pool->slots + pool->count; slot++) {
        slot->has_thread = pthread_create(&slot->thread, NULL, run_slot, slot) == 0;
        if (!slot->has_thread)
            return fail_system(err, "cannot start a thread for a worker");
        pool->running++;
    }
    return true;
}

void pool_repeat_statuses(struct pool *pool)
{
    pthread_mutex_lock(&pool->lock);
    for (int i = 0; i < pool->count; i++)
        tell(&pool->slots[i]);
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

void pool_join(struct pool *pool)
{
    for (int i = 0; i < pool->count; i++) {
        if (pool->slots[i].has_thread)
            pthread_join(pool->slots[i].thread, NULL);
        pool->slots[i].has_thread = false;
    }
}

void pool_stop(struct pool *pool)
{
    pthread_mutex_lock(&pool->lock);
    pool->draining = true;
    pool->stopping = true;
    for (int i = 0; i < pool->count; i++) {
        if (pool->slots[i].worker)
            worker_interrupt(pool->slots[i].worker);
    }
    pthread_cond_broadcast(&pool->ending);
    pthread_mutex_unlock(&pool->lock);
    pool_join(pool);
}

void pool_free(struct pool *pool)
{
    for (int i = 0; i < pool->count; i++) {
        worker_stop(pool->slots[i].worker);
        free(pool->slots[i].card);
        free(pool->slots[i].suspect);
    }
    pthread_cond_destroy(&pool->ending);
    pthread_mutex_destroy(&pool->lock);
    free(pool->slots);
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

int slot_index(const struct slot *slot)
{
    return slot->index;
}

const char *slot_name(const struct slot *slot)
{
    return slot->status.name;
}

const struct device *slot_device(const struct slot *slot)
{
    return &slot->device;
}
