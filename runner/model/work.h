/* What a call asked of the card, as plain records. The emulator fills them in, and the model reads
 * them. docs/model.md gives the reasoning. */
#pragma once

#include "runner/core/kernel.h"
#include "runner/model/sizes.h"

#include <stddef.h>

/* A kernel's code is divided into parts that grow with the problem at their own rates: part 0 is
 * what lies outside all loops, and each other is one loop of the source. */
#define PART_LIMIT 16

/* Any more buffers count as the last. */
#define BUFFER_LIMIT 24

/* Each is summed over a kernel's warps, but for the path, which is summed over its blocks. */
enum amount {
    /* Cycles for which a scheduler, or one of its units, is busy. */
    AMOUNT_ISSUE,
    AMOUNT_INTEGER,
    AMOUNT_DOUBLE,
    AMOUNT_SPECIAL,
    AMOUNT_TENSOR,

    AMOUNT_MULTIPLIES, /* of reals, by single threads */
    AMOUNT_BARRIERS,

    /* What a block's slowest warp spends. */
    AMOUNT_PATH_ISSUE,
    AMOUNT_PATH_STALLS, /* cycles, in which it waits for its own results or at a barrier */
    AMOUNT_PATH_WAITS,  /* times that it waits for loads that missed the L1 cache */
    AMOUNT_PATH_ROUNDS, /* times that it would, if all of them missed */

    AMOUNT_CONSTANT_LOADS, /* bytes, by warps, from addresses that are worked out */
    AMOUNT_GLOBAL_PASSES,  /* cycles of the L1 cache */
    AMOUNT_SHARED_PASSES,
    AMOUNT_GLOBAL_LOADS, /* bytes, by single threads */
    AMOUNT_SHARED_LOADS,
    AMOUNT_L2_READS, /* sectors */
    AMOUNT_L2_WRITES,
    AMOUNT_L2_READ_REQUESTS,
    AMOUNT_L2_WRITE_REQUESTS,
    AMOUNT_SCATTERED_HITS, /* sectors that loads which are not coalesced found in L1 */
    AMOUNT_PARTIAL_WRITES, /* sectors of which a store fills half or less */
    AMOUNT_ATOMIC_SECTORS,
    AMOUNT_ATOMIC_TURNS, /* in the longest queue, as turns of a bank of L2 */
    AMOUNT_COUNT,
};

#define PATH_AMOUNTS (AMOUNT_PATH_ROUNDS - AMOUNT_PATH_ISSUE + 1)

/* Work that better code would not do. */
enum waste {
    WASTE_SCATTER,    /* sectors beyond those needed, in accesses that are far from coalesced */
    WASTE_CONFLICTS,  /* passes through shared memory */
    WASTE_IDLE_LANES, /* in warps that diverge */
    WASTE_DIVISIONS,  /* of integers */
    WASTE_DOUBLES,
    WASTE_NARROW,        /* accesses of four bytes or less that could be of sixteen */
    WASTE_RELOADS,       /* all loads from global memory, of which reuse would save some */
    WASTE_SHARED,        /* all loads from shared memory, likewise */
    WASTE_NARROW_SHARED, /* those of them that take a word at a time */
    WASTE_EARLY_STORES,
    WASTE_ATOMICS,
    WASTE_BARRIERS,
    WASTE_COUNT,
};

struct wasted {
    double amounts[AMOUNT_COUNT];
    uint32_t line; /* that wastes most */
    double weight; /* of that line */
};

struct moved {
    double bytes; /* that each access needs */
    double span;  /* the bytes of the sectors that each touches */
};

struct buffer_use {
    struct moved read;
    struct moved written;
};

struct part_work {
    double amounts[AMOUNT_COUNT];
    double longest[PATH_AMOUNTS]; /* the path of each launch's slowest block */
    struct buffer_use buffers[BUFFER_LIMIT];
    struct wasted wastes[WASTE_COUNT];
    uint32_t parent; /* the part that it lies in, which has a lower number */
};

/* What a kernel did in one of the calls that were checked. */
struct sighting {
    double data_bytes; /* in the call's arguments */
    double scalars[SIZE_LIMIT];
    double launches;
    double blocks;   /* of its largest launch */
    bool has_spread; /* more than one block has loaded data */
    double bytes;    /* that it moved in global memory */
};

#define SIGHTING_LIMIT 64

/* Summed over its launches in a call. One that was not run has no parts. */
struct kernel_work {
    char name[80];
    struct kernel_info info;
    uint32_t spilled_words; /* of each thread */
    uint32_t busiest_line;  /* that of the instruction which ran most often */
    double busiest_runs;
    uint32_t part_count;
    struct part_work *parts;
    bool has_shared_atomics;
    uint32_t sighting_count;
    struct sighting sightings[SIGHTING_LIMIT];
};

/* What following a launch's control flow counts, without running it. Where a part has none of one,
 * the one before stands in. */
enum measure {
    MEASURE_ISSUE,
    MEASURE_SHARED, /* bytes that the first thread of a warp moves in shared memory */
    MEASURE_BYTES,  /* and in global memory */
    MEASURE_ROUNDS,
    MEASURE_COUNT,
};

struct walked_part {
    double total[MEASURE_COUNT]; /* over all warps */
    double most[MEASURE_COUNT];  /* of one warp */
    bool is_scattered;           /* the first two threads load or store in sectors of their own */
    bool depends_on_data;        /* so that its trips are not known */
};

enum task_kind {
    TASK_LAUNCH,
    TASK_SET,
    TASK_COPY,
    TASK_UPLOAD,
    TASK_READ_BACK,
    TASK_KIND_COUNT,
};

#define NO_BUFFER BUFFER_LIMIT

/* A launch or a transfer. */
struct task_record {
    enum task_kind kind;
    double repeats; /* in a long call, it stands for later ones of its kind too */

    uint32_t kernel;
    struct launch_shape shape;
    struct walked_part walked[PART_LIMIT];
    double constant_span; /* the bytes of constant memory that its first thread ranges over */
    double idle_share;    /* of its blocks, which come last and move no data */
    bool is_walked;       /* or else that took too long */

    double bytes;
    uint32_t destination; /* buffers, or NO_BUFFER */
    uint32_t source;
};

struct task_list {
    struct task_record *tasks;
    size_t count;
};

struct buffer_record {
    double bytes;
    int argument; /* its place among solve's pointers; -1 for other memory */
};

/* A call that was run and checked in full. */
struct call_work {
    struct task_list list;
    struct kernel_work *kernels;
    size_t kernel_count;
    struct buffer_record buffers[BUFFER_LIMIT];
    uint32_t buffer_count;
};

static inline double shape_blocks(const struct launch_shape *shape)
{
    return (double)shape->grid[0] * shape->grid[1] * shape->grid[2];
}

static inline uint32_t shape_threads(const struct launch_shape *shape)
{
    return shape->block[0] * shape->block[1] * shape->block[2];
}

static inline uint32_t shape_warps(const struct launch_shape *shape)
{
    return (shape_threads(shape) + 31) / 32;
}
