#include "runner/gpu/limits.h"

#include "base/statistics.h"
#include "runner/backend/attributes.h"
#include "runner/gpu/stopwatch.h"

#define LAPS 9
#define THREADS 256
#define COPY_BYTES_PER_THREAD 16

#define BLOCKS_PER_MULTIPROCESSOR 8
#define PASSES 128
#define FLOPS_PER_PASS 512

#define EMPTY_BLOCKS 65536

struct trial {
    const char *kernel;
    uint32_t blocks;
    void **parameters;
    double work; /* in bytes, floating-point operations, launches or blocks */
};

static int time_lap(struct stopwatch *watch, struct gpu_function *kernel, const struct trial *trial,
                    struct lap *lap)
{
    int status = stopwatch_evict(watch);

    if (!status)
        status = stopwatch_arm(watch);
    if (!status)
        status = driver_run(kernel, trial->blocks, THREADS, trial->parameters);
    if (!status)
        status = stopwatch_stop(watch);
    if (!status)
        status = stopwatch_release(watch);
    return status ? status : stopwatch_read(watch, lap);
}

static int measure_rate(struct stopwatch *watch, const struct trial *trial, double *per_second)
{
    struct gpu_function *kernel;
    double times[LAPS] = {0};
    int status = driver.module_function(&kernel, watch->module, trial->kernel);

    for (size_t i = 0; i < LAPS && !status; i++) {
        struct lap lap = {0};

        status = time_lap(watch, kernel, trial, &lap);
        times[i] = lap.us;
    }

    statistics_sort(times, LAPS);
    *per_second = trial->work / statistics_quantile(times, LAPS, 0.5) * 1e6;
    return status;
}

/* From the first half of the eviction buffer, which its reading has left out of L2, to the rest. */
static int measure_copy(struct stopwatch *watch, struct card *card)
{
    uint64_t half = watch->eviction_bytes / 2;
    uint64_t to = watch->eviction_buffer + half;
    struct trial trial = {
        .kernel = "copy",
        .blocks = (uint32_t)(half / COPY_BYTES_PER_THREAD / THREADS),
        .parameters = (void *[]){&to, &watch->eviction_buffer},
        .work = (double)watch->eviction_bytes,
    };

    return measure_rate(watch, &trial, &card->bytes_per_second);
}

static int measure_arithmetic(struct stopwatch *watch, struct card *card)
{
    uint32_t blocks = driver_attribute(ATTRIBUTE_MULTIPROCESSORS) * BLOCKS_PER_MULTIPROCESSOR;
    struct trial trial = {
        .kernel = "multiply_add",
        .blocks = blocks,
        .parameters = (void *[]){&watch->eviction_buffer, &(float){0.5F}, &(uint32_t){PASSES}},
        .work = (double)blocks * THREADS * PASSES * FLOPS_PER_PASS,
    };

    return measure_rate(watch, &trial, &card->flops_per_second);
}

/* With no passes the kernel does nothing. */
static int measure_starts(struct stopwatch *watch, struct card *card)
{
    void *parameters[] = {&watch->eviction_buffer, &(float){0.5F}, &(uint32_t){0}};
    struct trial one = {"multiply_add", 1, parameters, 1};
    struct trial many = {"multiply_add", EMPTY_BLOCKS, parameters, EMPTY_BLOCKS};
    double launches_per_second;
    int status = measure_rate(watch, &one, &launches_per_second);

    card->launch_us = 1e6 / launches_per_second;
    return status ? status : measure_rate(watch, &many, &card->blocks_per_second);
}

bool limits_measure(const void *kernels, struct card *card, struct error *err)
{
    const char *action = "measure the card's limits";
    struct stopwatch watch = {0};

    return driver_check(stopwatch_open(&watch, kernels), action, err) &&
           driver_check(stopwatch_take_buffer(&watch), action, err) &&
           driver_check(measure_copy(&watch, card), action, err) &&
           driver_check(measure_arithmetic(&watch, card), action, err) &&
           driver_check(measure_starts(&watch, card), action, err) &&
           driver_check(stopwatch_drop_buffer(&watch), action, err);
}
