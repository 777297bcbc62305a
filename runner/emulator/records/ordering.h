/* Which accesses come before which, within a launch: a vector clock for each warp of the running
 * block, and one for each earlier block that has published anything.
 *
 * It errs towards order, so that correct code is never taken for a race. A fence orders all of the
 * warp's lanes, and so does a warp instruction whose mask names all that are left. A block's flags
 * in one state space count as one. Whoever sees one block's flag follows all that earlier blocks
 * have published too. */
#pragma once

#include "runner/emulator/program/program.h"

#include <string.h>

enum channel {
    CHANNEL_BARRIER, /* and one more for each further barrier */
    CHANNEL_SHARED = CHANNEL_BARRIER + BARRIER_COUNT,
    CHANNEL_GLOBAL,
    CHANNEL_COUNT,
};

enum thread_scope {
    SCOPE_BLOCK,
    SCOPE_DEVICE,
    THREAD_SCOPE_COUNT,
};

struct clock {
    uint32_t warps[WARPS_PER_BLOCK]; /* it covers the warp's accesses that are older than this */
    uint32_t serial;                 /* and what blocks up to this one have published */
};

/* A spin lock in global memory that a warp holds. */
struct lock {
    uint64_t address;
    uint32_t traits; /* of the accesses that it makes meanwhile; 0 if it holds none */
    bool has_changed_hands;
};

/* For a warp of which only some lanes have met since all last did. */
struct lane_clocks {
    uint32_t settled;                     /* all of the warp follows what is older */
    uint32_t known[WARP_SIZE][WARP_SIZE]; /* for each lane, a clock over the others */
};

/* Starts as {0}. */
struct ordering {
    uint32_t time;
    uint32_t settled;        /* all that is older is ordered before all that is to come */
    uint32_t settled_serial; /* the same for other blocks' published accesses */
    uint32_t latest_serial;  /* that any warp knows */
    uint32_t warp_count;
    bool is_used;    /* beyond each warp's own time */
    bool has_polled; /* some thread has tested a flag or a counter in global memory */
    bool has_fenced[THREAD_SCOPE_COUNT];
    struct clock known[WARPS_PER_BLOCK];
    struct clock released[CHANNEL_COUNT];
    struct clock fenced[THREAD_SCOPE_COUNT]; /* what some warp's fence has come after */
    struct lock locks[WARPS_PER_BLOCK];
    uint32_t parted_warps;                     /* a mask of those whose `lanes` are in use */
    struct lane_clocks lanes[WARPS_PER_BLOCK]; /* last, because it needs no clearing */
};

/* What a launch's blocks have published. Starts as {0}. */
struct publications {
    uint32_t *rows; /* in order of serial: a block's serial, and then a time for each warp */
    size_t count;
};

void ordering_begin_block(struct ordering *ordering, uint32_t warp_count);

/* Hands on all that the warp has done and knows, as a barrier does. */
void ordering_release(struct ordering *ordering, uint32_t warp, enum channel channel);
void ordering_acquire(struct ordering *ordering, uint32_t warp, enum channel channel);

/* The lanes of a mask have met, and others of the warp have not. */
void ordering_sync_lanes(struct ordering *ordering, uint32_t warp, uint32_t lanes);

void ordering_fence(struct ordering *ordering, uint32_t warp, enum thread_scope scope);

/* A write to global memory hands on only what a fence has come after: the first to its own block,
 * and the second to later ones. */
void ordering_signal(struct ordering *ordering, uint32_t warp);
void ordering_publish(const struct ordering *ordering, uint32_t warp, uint32_t serial,
                      struct publications *publications);

/* The warp has seen a write that was published by the block of that serial. */
void ordering_acquire_serial(struct ordering *ordering, uint32_t warp, uint32_t serial);

/* Whether an earlier block has published what its warp did at `time`. */
bool ordering_is_published(const struct ordering *ordering, const struct publications *publications,
                           uint32_t serial, uint32_t warp, uint32_t time);

/* The time to give an access that the warp makes now. */
static inline uint32_t ordering_now(const struct ordering *ordering, uint32_t warp)
{
    uint32_t own = ordering->known[warp].warps[warp];

    return own > ordering->settled ? own : ordering->settled;
}

/* Whether what `thread` does now follows what `other` did at `time`. */
static inline bool ordering_follows(const struct ordering *ordering, uint32_t thread,
                                    uint32_t other, uint32_t time)
{
    uint32_t warp = thread / WARP_SIZE;
    const struct lane_clocks *lanes = &ordering->lanes[warp];

    if (time < ordering->settled)
        return true;
    if (ordering->parted_warps >> warp & 1 && other / WARP_SIZE == warp)
        return time < lanes->settled || time < lanes->known[thread % WARP_SIZE][other % WARP_SIZE];
    return time < ordering->known[warp].warps[other / WARP_SIZE];
}

/* Whether the warp follows what the block of that serial has published. */
static inline bool ordering_knows_serial(const struct ordering *ordering, uint32_t warp,
                                         uint32_t serial)
{
    return serial <= ordering->settled_serial || serial <= ordering->known[warp].serial;
}

static inline void ordering_sync_block(struct ordering *ordering)
{
    ordering->settled = ++ordering->time;
    ordering->settled_serial = ordering->latest_serial;

    /* What looked like a lock may have been a claim that is never given back. */
    if (ordering->is_used)
        memset(ordering->locks, 0, sizeof ordering->locks);
}

static inline void ordering_sync_warp(struct ordering *ordering, uint32_t warp)
{
    ordering->known[warp].warps[warp] = ++ordering->time;
    ordering->parted_warps &= ~(1U << warp);
}

static inline enum thread_scope scope_of(const struct instruction *instruction)
{
    return instruction->semantics & SEMANTICS_BLOCK_SCOPE ? SCOPE_BLOCK : SCOPE_DEVICE;
}
