/* The sizes that a benchmark runs. */
#pragma once

#include "cli/bench/summary.h"
#include "cli/bench/sweep.h"
#include "runner/problem/spec.h"

/* Starts as {.problem = ...}. */
struct plan {
    const struct problem *problem;
    struct sweep *sweeps;
    size_t sweep_count;

    struct planned_size *sizes; /* the smallest first, since a grading ends at its first failure */
    size_t count;
    size_t runnable; /* the rest are too large for the device */
    struct device device;
};

bool plan_read_sweeps(struct plan *plan, char *const *texts, size_t count, struct error *err);

/* Every combination of the sweeps' values, with all else as at the device's first ranked size; with
 * no sweep, the ranked sizes. Fails if the problem refuses one, or if none fits the device. */
bool plan_choose_sizes(struct plan *plan, const struct device *device, struct error *err);

/* Gives up the largest runnable size, if it could be what left the device short of memory. */
bool plan_drop_largest(struct plan *plan);

/* The problem, ranked on the runnable sizes. Its `cases` are the caller's to free. */
struct problem plan_problem(const struct plan *plan);

/* A summary with the axis and the sizes, and no solutions yet. */
struct summary plan_summarize(const struct plan *plan);

void plan_free(struct plan *plan);

#define AUTO_PLAN __attribute__((cleanup(plan_free)))
