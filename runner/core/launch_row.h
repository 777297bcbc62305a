/* How one kernel was launched in a call, and what it cost: a row of a result's `launches`. */
#pragma once

#include "runner/core/kernel.h"

/* What a kernel's time mostly goes on. */
enum bound {
    BOUND_MEMORY,  /* the bandwidth of the card's memory */
    BOUND_L2,      /* that of the L2 cache */
    BOUND_L1,      /* passes through the L1 cache and shared memory */
    BOUND_COMPUTE, /* issuing instructions */
    BOUND_ATOMICS, /* that queue for one address */
    BOUND_LATENCY, /* waiting, with too few threads to fill the time */
    BOUND_LAUNCH,  /* starting launches and blocks */
    BOUND_COUNT,
    BOUND_UNKNOWN = BOUND_COUNT, /* on a GPU, when the evidence does not decide */
};

/* Blocks start while others run, so starting them is the bound only if it clearly takes longest. */
#define STARTING_WEIGHT 0.8

/* What keeps more warps from being on a multiprocessor at once. */
enum occupancy_limit {
    OCCUPANCY_BY_THREADS,
    OCCUPANCY_BY_BLOCKS,
    OCCUPANCY_BY_REGISTERS,
    OCCUPANCY_BY_SHARED_MEMORY,
    OCCUPANCY_BY_GRID, /* it has too few blocks to fill the card */
    OCCUPANCY_LIMIT_COUNT,
};

struct launch_row {
    char kernel[80];
    uint64_t count;
    struct launch_shape shape; /* of its costliest launch, which the next five describe too */
    uint32_t registers;
    uint32_t shared_bytes; /* static and dynamic */
    double occupancy;      /* the share of the card's places for warps that it fills */
    enum occupancy_limit occupancy_limit;
    enum bound bound;
    double us;    /* of all its launches */
    double share; /* of the call's time, which copies take part of too */
};
