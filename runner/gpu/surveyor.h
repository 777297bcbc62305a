/* Counts a call's launches by kernel, and times them with an event on either side.
 *
 * Events slow a call down, so no call that earns a score has them. Of a kernel's many launches ever
 * fewer are timed, and each of those stands for the ones that follow it.
 *
 * Each function that returns an int returns an enum driver_status. */
#pragma once

#include "runner/backend/backend.h"
#include "runner/gpu/driver.h"

struct tally {
    const struct kernel *kernel;
    uint64_t count;
    double blocks;
    uint64_t next_timed; /* the count at which one is timed again */
    size_t last_sample;
};

struct sample {
    const struct operation *operation; /* until it has been enqueued */
    const struct tally *tally;
    struct launch_shape shape;
    uint64_t weight; /* the operations that it stands for */
    struct gpu_event *start;
    struct gpu_event *stop;
};

/* Starts as {0}, and serves one call. */
struct surveyor {
    struct tally kernels[SURVEY_LIMIT];
    uint32_t kernel_count;
    struct tally others;

    struct sample *samples;
    size_t sample_count;
    size_t enqueued_count;
};

/* Counts a batch of operations, and makes the events of those that will be timed. */
int surveyor_plan(struct surveyor *surveyor, const struct operation *operations, size_t count);

/* To be asked of each operation of that batch in turn. NULL for one that is not timed. */
const struct sample *surveyor_next(struct surveyor *surveyor, const struct operation *operation);

/* Once the device is idle. */
int surveyor_read(const struct surveyor *surveyor, const struct device_facts *facts,
                  struct survey *out);
