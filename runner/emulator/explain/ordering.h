/* Which of a block's accesses are ordered before which: a vector clock for each warp. It errs
 * towards order, so that correct code is never taken for a race. A warp instruction orders all of
 * the warp's lanes whatever its mask, and all flags in one state space count as one. */
#pragma once

#include "runner/emulator/program.h"

enum channel {
    CHANNEL_BARRIER, /* and one more for each further barrier */
    CHANNEL_SHARED = CHANNEL_BARRIER + BARRIER_COUNT,
    CHANNEL_GLOBAL,
    CHANNEL_COUNT,
};

/* Starts as {0}. Time never goes back, so nothing is cleared between blocks. */
struct ordering {
    uint64_t time;
    uint64_t settled; /* all that is older is ordered before all that is to come */
    uint32_t warp_count;
    uint64_t known[WARPS_PER_BLOCK][WARPS_PER_BLOCK]; /* [a][b]: a follows b's older accesses */
    uint64_t released[CHANNEL_COUNT][WARPS_PER_BLOCK];
};

/* The time to give an access that the warp makes now. */
static inline uint64_t ordering_now(const struct ordering *ordering, uint32_t warp)
{
    uint64_t own = ordering->known[warp][warp];

    return own > ordering->settled ? own : ordering->settled;
}

/* Whether what `warp` does now follows what `other` did at `time`. */
static inline bool ordering_follows(const struct ordering *ordering, uint32_t warp, uint32_t other,
                                    uint64_t time)
{
    return time < ordering->settled || time < ordering->known[warp][other];
}

static inline void ordering_sync_block(struct ordering *ordering)
{
    ordering->settled = ++ordering->time;
}

static inline void ordering_sync_warp(struct ordering *ordering, uint32_t warp)
{
    ordering->known[warp][warp] = ++ordering->time;
}

static inline void ordering_join(const struct ordering *ordering, uint64_t *into,
                                 const uint64_t *from)
{
    for (uint32_t i = 0; i < ordering->warp_count; i++)
        into[i] = into[i] > from[i] ? into[i] : from[i];
}

static inline void ordering_release(struct ordering *ordering, uint32_t warp, enum channel channel)
{
    ordering_sync_warp(ordering, warp);
    ordering_join(ordering, ordering->released[channel], ordering->known[warp]);
}

static inline void ordering_acquire(struct ordering *ordering, uint32_t warp, enum channel channel)
{
    ordering_join(ordering, ordering->known[warp], ordering->released[channel]);
    ordering_sync_warp(ordering, warp);
}
