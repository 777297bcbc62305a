/* The time of a projected call: as it is, or as it would be with better code. */
#pragma once

#include "runner/model/launch.h"
#include "runner/model/projection.h"

/* A launch's parts at the larger size. */
struct grown_launch {
    const struct kernel_work *kernel;
    const struct projected_task *task;
    struct launch_work work;
    double distinct_bytes; /* that it reads */
    double reread_bytes;   /* from the card's memory, by later parts */
    double spill_stores;   /* by warps, with as many loads */
    double thrashed_bytes; /* likewise, by scattered loads */
};

/* Adds that many stores of spilled registers, and as many loads. */
void estimate_add_spills(struct grown_launch *launch, double stores);

/* A change to one kernel. It is applied to each launch before that is timed. */
struct what_if {
    uint32_t kernel;
    void (*change)(const struct card_model *card, struct grown_launch *launch); /* or NULL */
    bool skips_atomics; /* whose queue can hide all else */
};

/* One kernel's launches in a call. */
struct kernel_time {
    double us;
    double launches;
    struct grown_launch costliest; /* its task is NULL if there is no launch */
    struct launch_time costliest_time;
};

/* `what_if` may be NULL. `kernels` may be NULL too, or else is zeroed, with room for each. */
double estimate_us(const struct card_model *card, const struct projection *projection,
                   const struct what_if *what_if, struct kernel_time *kernels);

/* Gives the amounts of one kind of waste in a launch, and the line that has most of it. */
struct wasted estimate_waste(const struct grown_launch *launch, enum waste waste);
