/* From a ranked size's timed rounds to its figure. */
#pragma once

#include "runner/device.h"

#include <stdbool.h>
#include <stddef.h>

#define FEWEST_ROUNDS 5
#define MOST_ROUNDS 50

/* Rounds beyond the fewest are run until all of them, with their checks, have taken this long. */
#define ROUNDS_SECONDS 0.5

struct timed_round {
    double device_us; /* by the GPU's events */
    double clock_us;  /* by the grader's clock, from the start of the replay to the report */
    double call_us;   /* by the grader's clock, the whole call */
};

struct timing {
    double median_us;
    double p20_us;
    double p80_us;
    size_t rounds;
    bool doubted; /* the figures are the grader's own, as the events' did not agree with them */
    bool below_floor;
};

/* Kernels share an address space with the events, so each time is held to the grader's clock in
 * both directions. `count` is from 1 to MOST_ROUNDS. */
struct timing timing_summarize(const struct timed_round *rounds, size_t count);

/* The least time in which the device's memory can move the bytes, when as many as fit are left in
 * L2. Zero if that is not known. */
double timing_floor_us(const struct device *device, double bytes);
