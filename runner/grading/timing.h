/* From a ranked size's timed rounds to its figure. */
#pragma once

#include "runner/core/device.h"

#include <stdbool.h>
#include <stddef.h>

#define MOST_ROUNDS 200

struct timed_round {
    double device_us; /* by the executor's stopwatch */
    double events_us; /* by the GPU's events alone */
    double clock_us;  /* by the grader's clock, from the start of the replay to the report */
    double call_us;   /* by the grader's clock, the whole call */
    bool throttled;
};

struct timing {
    /* Broadened to the mean of the middle half. The rounds of a quick kernel can fall into two
     * groups, a microsecond apart. */
    double median_us;
    double p20_us;
    double p80_us;
    double uncertainty_us; /* two standard errors of the median */
    size_t rounds;
    bool noisy;
    bool throttled;
    bool doubted; /* the figures are a host clock's, as the events' were far from them */
    bool below_floor;
};

/* The executor runs the submission's kernels, so each time is held to the grader's clock in both
 * directions. `count` is from 1 to MOST_ROUNDS. */
struct timing timing_summarize(const struct timed_round *rounds, size_t count);

/* Whether to run another round, when those so far and their checks have taken `seconds`. */
bool timing_wants_more(const struct timing *timing, double seconds);

/* The least time in which the device's memory can move the bytes, when as many as fit are left in
 * L2. Zero if that is not known. */
double timing_floor_us(const struct device *device, double bytes);
