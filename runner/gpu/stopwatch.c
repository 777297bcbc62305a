#include "runner/gpu/stopwatch.h"

#include "base/clock.h"
#include "base/memory.h"
#include "base/statistics.h"
#include "runner/backend/attributes.h"

#include <math.h>
#include <stdatomic.h>
#include <sys/random.h>

#define HOLD_PATIENCE_NS 20000000
#define ERROR_CHECK_SECONDS 0.001
#define EMPTY_LAPS 25

/* How far the host's clock may run ahead of the events before it overrules them. The share allows
 * for two clocks that drift apart. */
#define MARGIN_US 1.0
#define MARGIN_SHARE 0.001

#define EVICTION_FACTOR 4 /* times the size of L2 */
#define EVICTION_ITEM_BYTES 16

#define THREADS 256
#define BLOCKS_PER_MULTIPROCESSOR 8

#define HOST_MEMORY_MAPPED 2

uint64_t stopwatch_eviction_bytes(uint64_t cache_bytes)
{
    return round_up(cache_bytes * EVICTION_FACTOR, GPU_PAGE);
}

int stopwatch_renew(struct stopwatch *watch)
{
    int status = watch->module ? driver.module_unload(watch->module) : DRIVER_SUCCESS;

    if (!status)
        status = driver.module_load(&watch->module, watch->kernels);
    if (!status)
        status = driver.module_function(&watch->hold, watch->module, "hold");
    if (!status)
        status = driver.module_function(&watch->fill, watch->module, "fill");
    return status ? status : driver.module_function(&watch->evict, watch->module, "evict");
}

int stopwatch_fill(struct stopwatch *watch, uint64_t address, uint64_t bytes, uint32_t word)
{
    uint64_t count = bytes / sizeof word;

    return driver_run(watch->fill, watch->blocks, THREADS, (void *[]){&address, &count, &word});
}

int stopwatch_take_buffer(struct stopwatch *watch)
{
    if (watch->eviction_buffer)
        return DRIVER_SUCCESS;

    watch->eviction_bytes = stopwatch_eviction_bytes(driver_attribute(ATTRIBUTE_L2_BYTES));

    int status = driver.allocate(&watch->eviction_buffer, watch->eviction_bytes);
    return status ? status
                  : stopwatch_fill(watch, watch->eviction_buffer, watch->eviction_bytes, 0);
}

int stopwatch_drop_buffer(struct stopwatch *watch)
{
    uint64_t buffer = watch->eviction_buffer;

    watch->eviction_buffer = 0;
    return driver.free(buffer);
}

int stopwatch_evict(struct stopwatch *watch)
{
    uint64_t items = watch->eviction_bytes / EVICTION_ITEM_BYTES;

    /* Lines that a kernel marked evict_last would outlast the reading. A card too old to have such
     * lines refuses the call. */
    driver.reset_persisting_lines();
    return driver_run(watch->evict, watch->blocks, THREADS,
                      (void *[]){&watch->eviction_buffer, &items});
}

int stopwatch_arm(struct stopwatch *watch)
{
    uint64_t patience = HOLD_PATIENCE_NS;

    *watch->signals = (struct signals){0};
    if (getrandom(&watch->password, sizeof watch->password, 0) != sizeof watch->password)
        abort();
    watch->password |= 1;

    int status = driver_run(watch->hold, 1, 1, (void *[]){&watch->signals, &patience});
    return status ? status : driver.event_record(watch->start, NULL);
}

/* Spins until the signal has the value, or the stream has failed or run dry. The clock is read
 * before each look, so `unseen_at` is true however long this thread is put aside. */
static int await_signal(const volatile uint64_t *signal, uint64_t value, double *unseen_at)
{
    double next_check = clock_seconds() + ERROR_CHECK_SECONDS;

    for (;;) {
        double now = clock_seconds();

        if (*signal == value)
            return DRIVER_SUCCESS;
        *unseen_at = now;
        if (now < next_check)
            continue;

        int status = driver.stream_query(NULL);
        if (status != DRIVER_NOT_READY)
            return status;
        next_check = now + ERROR_CHECK_SECONDS;
    }
}

int stopwatch_release(struct stopwatch *watch)
{
    double unused;
    int status = await_signal(&watch->signals->holding, true, &unused);

    watch->signals->released = true;
    atomic_thread_fence(memory_order_seq_cst);
    watch->released_at = clock_seconds();
    return status;
}

int stopwatch_stop(struct stopwatch *watch)
{
    watch->running_at = clock_seconds();

    int status = driver.event_record(watch->stop, NULL);
    return status ? status
                  : driver.stream_write(NULL, (uintptr_t)&watch->signals->password, watch->password,
                                        0);
}

static int read_clocks(struct stopwatch *watch, double *events_us, double *host_us)
{
    float milliseconds = 0;
    int status = await_signal(&watch->signals->password, watch->password, &watch->running_at);

    if (!status)
        status = driver.synchronize();
    if (!status)
        status = driver.event_elapsed(&milliseconds, watch->start, watch->stop);

    *events_us = 1e3 * milliseconds;
    *host_us = 1e6 * (watch->running_at - watch->released_at);
    return status;
}

int stopwatch_read(struct stopwatch *watch, struct lap *out)
{
    double events_us;
    double host_us;
    int status = read_clocks(watch, &events_us, &host_us);
    double least_us = host_us * (1 - MARGIN_SHARE) - watch->signal_us - MARGIN_US;

    out->events_us = events_us - watch->empty_us;
    out->us = fmax(events_us, least_us) - watch->empty_us;
    return status;
}

static int calibrate(struct stopwatch *watch)
{
    double empty[EMPTY_LAPS];
    double signal[EMPTY_LAPS];

    for (size_t i = 0; i < EMPTY_LAPS; i++) {
        double host_us = 0;
        int status = stopwatch_arm(watch);

        if (!status)
            status = stopwatch_stop(watch);
        if (!status)
            status = stopwatch_release(watch);
        if (!status)
            status = read_clocks(watch, &empty[i], &host_us);
        if (status)
            return status;
        signal[i] = host_us - empty[i];
    }

    /* A busy host only ever sees a lap as shorter than it was. */
    statistics_sort(empty, EMPTY_LAPS);
    statistics_sort(signal, EMPTY_LAPS);
    watch->empty_us = statistics_quantile(empty, EMPTY_LAPS, 0.5);
    watch->signal_us = statistics_quantile(signal, EMPTY_LAPS, 0.75);
    return DRIVER_SUCCESS;
}

int stopwatch_open(struct stopwatch *watch, const void *kernels)
{
    void *signals = NULL;

    watch->kernels = kernels;
    watch->blocks = driver_attribute(ATTRIBUTE_MULTIPROCESSORS) * BLOCKS_PER_MULTIPROCESSOR;

    int status = stopwatch_renew(watch);
    if (!status)
        status = driver.event_create(&watch->start, 0);
    if (!status)
        status = driver.event_create(&watch->stop, 0);
    if (!status)
        status = driver.allocate_host(&signals, sizeof *watch->signals, HOST_MEMORY_MAPPED);

    watch->signals = signals;
    return status ? status : calibrate(watch);
}
