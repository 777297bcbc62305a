/* What a running block counts for the timing model: its use of the memory system, and the time
 * that its warps take. */
#pragma once

#include "runner/emulator/program/program.h"
#include "runner/model/card.h"

#define CACHE_LINE_BITS 10
#define ATOMIC_BUCKET_BITS 10

/* What one instruction did. A warp runs a stretch of code at a time, so the first two are kept as
 * differences from the instruction before, and only the ends of a stretch are written. */
struct site {
    uint64_t run_change;
    uint64_t idle_change; /* in lanes that waited on another path */
    uint64_t sectors_requested;
    uint64_t sectors_needed;
    uint64_t bytes;         /* distinct in each access to global memory */
    uint64_t passes;        /* through the L1 cache */
    uint64_t shared_passes; /* with the conflicts */
    uint64_t bank_conflicts;
    uint64_t l2_sectors;
    uint64_t l2_requests;
    uint32_t region; /* one more than the highest index of those that it used */
    uint32_t phases; /* of a load that may merge: a bit for each word of 16 bytes that it read */
    uint64_t merged_passes; /* had it been as wide as its run */
};

/* A line of the L1 cache, as the running block has filled it. */
struct cache_line {
    uint64_t request; /* the last one to touch it */
    uint32_t tag;
    uint32_t sectors;
};

/* What the memory system remembers. */
struct traffic {
    struct cache_line cache[1 << CACHE_LINE_BITS];
    uint64_t request;             /* counts each warp's accesses */
    uint64_t first_block_request; /* older lines were another block's, and count as empty */

    /* Turns of atomics in global memory, by a hash of where they were. */
    uint64_t bank_turns[1 << ATOMIC_BUCKET_BITS];
    uint64_t real_turns[1 << ATOMIC_BUCKET_BITS]; /* by sector */
};

/* As the path's amounts in runner/model/work.h, but that `cycles` includes the issue. */
struct part_time {
    uint64_t issue;
    uint64_t cycles;
    uint64_t waits;
    uint64_t rounds;
};

/* Since the block began. After a barrier, each warp has that of the last to arrive. */
struct warp_time {
    uint64_t cycles; /* with the waits */
    struct part_time parts[PART_LIMIT];
};

/* The loads that a warp will wait for together. */
struct load_round {
    uint8_t number; /* 0 if there are none */
    uint8_t part;
    uint8_t trips;          /* of an unrolled loop, that have joined it */
    uint32_t misses;        /* not 0 if any has missed the L1 cache */
    uint32_t further_waits; /* for sectors of a line that an earlier one of them had missed */
    uint64_t first_request;
    uint64_t last_waiting_request;
};

/* Of the slowest warp of each block. */
struct block_times {
    struct part_time total[PART_LIMIT];
    struct part_time longest[PART_LIMIT];
};

/* Gives each of a decoded program's instructions its site. */
void sites_number(struct program *program);

/* Adds each of `count` sites to its total, and zeroes it. */
void sites_move(struct site *totals, struct site *sites, uint32_t count);

/* Blocks may be added in any order. */
void block_times_add(struct block_times *times, const struct part_time *total,
                     const struct part_time *longest, uint32_t part_count);

static inline void warp_time_take_later(struct warp_time *time, const struct warp_time *other,
                                        uint32_t part_count)
{
    if (time->cycles >= other->cycles)
        return;
    time->cycles = other->cycles;
    for (uint32_t part = 0; part < part_count; part++)
        time->parts[part] = other->parts[part];
}

static inline void warp_time_clear(struct warp_time *time, uint32_t part_count)
{
    time->cycles = 0;
    for (uint32_t part = 0; part < part_count; part++)
        time->parts[part] = (struct part_time){0};
}

/* `earlier` is the last request that touched the line, or 0. A line fetches for one at a time. */
static inline void load_round_miss(struct load_round *round, uint64_t earlier, uint64_t request)
{
    if (round->misses && earlier >= round->first_request &&
        round->last_waiting_request != request) {
        round->further_waits++;
        round->last_waiting_request = request;
    }
    round->misses = 1;
}

static inline void load_round_end(struct load_round *round, struct warp_time *time)
{
    if (round->misses && round->number) {
        time->parts[round->part].waits += 1 + round->further_waits;
        time->parts[round->part].rounds += round->further_waits;
        time->cycles += (1 + round->further_waits) * (uint64_t)modelled_card.l2_latency;
    }
    *round = (struct load_round){0};
}

/* For one access by a warp, which touched `sectors` to move this many distinct bytes. */
static inline void site_count_sectors(struct site *site, uint32_t sectors, uint32_t bytes)
{
    site->sectors_requested += sectors;
    site->sectors_needed += (bytes + SECTOR_BYTES - 1) / SECTOR_BYTES;
    site->bytes += bytes;
}

static inline void site_note_region(struct site *site, uint32_t region)
{
    site->region = region + 1 > site->region ? region + 1 : site->region;
}

static inline uint32_t traffic_hash(uint64_t address, unsigned bits)
{
    return address * 0x9e3779b97f4a7c15 >> (64 - bits);
}
