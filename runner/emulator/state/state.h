/* The state of a running kernel. A launch is read-only; everything that changes is in a block, so
 * one `struct block` is all that a core needs to run blocks, one after another. */
#pragma once

#include "runner/core/variation.h"
#include "runner/emulator/records/journal.h"
#include "runner/emulator/records/ordering.h"
#include "runner/emulator/records/timeline.h"
#include "runner/emulator/records/traffic.h"
#include "runner/emulator/records/warnings.h"
#include "runner/emulator/state/accesses.h"
#include "runner/emulator/state/checks.h"

#include <stdio.h>

#define VIEW_CACHE_SIZE 64
#define VECTOR_BYTES 16

/* Polling uses up a turn quickly, so that whoever is being waited for gets to run. */
#define TURN_LENGTH (1 << 16)
#define TURN_PER_POLL (TURN_LENGTH / 16)

struct launch {
    const struct program *program;
    struct launch_shape shape;
    const void *parameters;
    const struct region_table *memory;
    FILE *output;
    uint64_t block_count;
    uint32_t thread_count; /* in a block */
    uint32_t warp_count;
    uint32_t shared_bytes;
    enum variation variation;
    uint64_t overflow_turn; /* of the block that follows overflows, if there is one */
    uint32_t garbage; /* what registers, and shared and local memory, hold until they are set */
    const struct timeline *timeline;
    const struct task *task;
    struct global_shadow *global; /* NULL if global memory is not checked */
    struct row thread_indexes[WARPS_PER_BLOCK][3];
};

/* One call of a function by some lanes of a warp. */
struct frame {
    const struct function *function;
    struct frame *caller; /* NULL for the kernel's; while the frame is spare, the next spare one */
    const struct instruction *call;
    struct row *rows;
    uint32_t lanes; /* that are in it, or in a function that it called */
    uint32_t depth;
    uint32_t local_base; /* where its part of each thread's local memory starts */
    uint32_t local_end;  /* and where it ends, after any alloca */
    bool has_marks;      /* so its instructions must be followed */
    bool has_had_marks;
    uint32_t marked_rows;
    struct marks *marks; /* by row; allocated when first needed */
};

enum path_state {
    PATH_READY,
    PATH_YIELDED,    /* until the warp's next turn */
    PATH_AT_BARRIER, /* these two wait at `next` */
    PATH_AT_COLLECTIVE,
};

/* Lanes of a warp that are at the same instruction. */
struct path {
    const struct instruction *next;
    struct frame *frame;
    uint32_t lanes;
    enum path_state state;
};

struct warp {
    struct row *banks[2]; /* by enum bank */
    struct frame *frame;  /* of the lanes that are running */
    struct block *block;
    uint32_t index;
    uint32_t live; /* lanes that exist and have not exited */
    uint32_t turn_used;
    bool has_started;
    uint64_t polled_address; /* in global memory, by its last test of a flag */
    struct load_round loads;
    unsigned char *local;    /* each lane's local memory in turn */
    uint16_t *local_origins; /* for each of its words, those of all lanes */
    uint32_t local_stride;
    struct pending_copies copies;
    struct warp_time time;
    uint32_t path_count;
    struct path paths[WARP_SIZE]; /* all but the one that is running */
};

struct barrier {
    uint32_t arrived;  /* warps */
    uint32_t waiting;  /* a mask of warps */
    uint32_t expected; /* warps; 0 for all that have not exited */
    uint32_t line;     /* at which the first warp waits */
    uint32_t first_thread;
    uint32_t true_count; /* threads, for a reduction */
    uint32_t false_count;
};

/* A stretch of memory that accesses can be checked against. */
struct view {
    uint64_t base;
    unsigned char *host;
    uint32_t size;
    uint32_t lane_stride; /* for local memory */
    uint8_t space;
    bool is_writable;
    uint32_t unset_word; /* what it holds until it is written; 0 if that is not known */
    uint32_t region;     /* its index in the table, for global memory */
};

struct block {
    const struct launch *launch;
    struct fault *fault;
    uint64_t steps; /* since the launch began */
    uint64_t step_limit;
    uint64_t turn; /* how many blocks of the launch come before it */
    uint32_t serial;
    uint32_t index[3];
    uint32_t live_warps;
    struct warp_time slowest; /* of its warps that have exited */
    struct block_times times;
    struct warp_time arrivals[BARRIER_COUNT]; /* of the last warp at each */
    struct barrier barriers[BARRIER_COUNT];
    uint32_t used_barriers;             /* a mask */
    struct view views[VIEW_CACHE_SIZE]; /* of the regions that instructions last used */
    uint64_t used_views;                /* a mask of those that the running block has used */
    struct site *sites;
    struct journal_part *journal; /* NULL unless other blocks are running too */
    bool needs_order;             /* has done something that shows the order of blocks */
    struct frame **spare_frames;  /* a list for each function of the module */
    size_t memory_limit;          /* on its frames, and again on its local memory */
    size_t frame_bytes;           /* in use */
    size_t spare_bytes;
    size_t most_frame_bytes; /* these two over the launch */
    uint32_t most_local_bytes;
    uint32_t idle_polls; /* since the block last changed memory that threads share */
    bool follows_overflows;
    bool has_found_overflow; /* as the cause of its fault */
    struct ordering ordering;
    struct shadow shadow;
    struct stale_values stale;
    struct exits exits;
    struct origins origins;
    struct warnings warnings;
    struct warp warps[WARPS_PER_BLOCK];
    struct traffic traffic;
    unsigned char shared[EMULATOR_SHARED_PER_BLOCK + ALIGNMENT_LIMIT +
                         VECTOR_BYTES]; /* with room for padding */
};

/* report.c: each sets the block's fault, and gives false. A message goes on from "Thread (1, 0, 0)
 * of block (4, 0, 0) ". */
bool report(const struct warp *warp, const struct instruction *instruction, unsigned lane,
            enum fault_kind kind, const char *format, ...) __attribute__((format(printf, 5, 6)));
bool report_unsupported(const struct warp *warp, const struct instruction *instruction,
                        unsigned lane);
bool report_time(const struct warp *warp, const struct instruction *instruction, unsigned lane);

/* Adds a warning, of the note's kind and lines. `what` goes on as a fault's message does. */
void report_warning(struct block *block, uint32_t thread, struct note note, const char *what);

/* From a thread's number in its block. */
static inline struct index_label thread_label(const struct launch *launch, uint32_t thread)
{
    return index_label(thread, launch->shape.block);
}

/* As report_warning, about what a lane does at an instruction. */
void report_note(struct warp *warp, const struct instruction *instruction, unsigned lane,
                 enum note_kind kind, const char *format, ...)
    __attribute__((cold, format(printf, 5, 6)));

static inline unsigned first_lane(uint32_t lanes)
{
    return __builtin_ctz(lanes);
}

static inline unsigned count_lanes(uint32_t lanes)
{
    return __builtin_popcount(lanes);
}

static inline bool block_is_out_of_steps(const struct block *block)
{
    return block->steps > block->step_limit;
}

/* Comes before anything that shows the order of blocks. False, with no fault, if the block must
 * stop because others are running too. */
static inline bool block_require_order(struct block *block)
{
    block->needs_order = true;
    return !block->journal;
}

/* A function from a header has no lines of the user's: the call that led to it has. */
static inline uint32_t warp_line(const struct warp *warp, const struct instruction *instruction)
{
    uint32_t line = instruction->line;

    for (const struct frame *frame = warp->frame; !line && frame && frame->caller;
         frame = frame->caller)
        line = frame->call->line;
    return line;
}

/* `offset` is in the lane's own local memory. The next word's origin is WARP_SIZE further on. */
static inline uint16_t *local_origin(const struct warp *warp, uint32_t offset, unsigned lane)
{
    return &warp->local_origins[(size_t)offset / 4 * WARP_SIZE + lane];
}

static inline void warp_enter(struct warp *warp, struct frame *frame)
{
    warp->frame = frame;
    warp->banks[BANK_REGISTERS] = frame->rows;
}

static inline struct row *operand_rows(const struct warp *warp, const struct operand *operand)
{
    return warp->banks[operand->bank] + operand->row;
}

/* The lanes in which a predicate holds. */
static inline uint32_t predicate_read(const struct warp *warp, const struct operand *operand)
{
    return operand_rows(warp, operand)->lanes[0] ^ -(uint32_t)operand->negated;
}

/* Those of the lanes that the instruction's guard lets through. */
static inline uint32_t guarded_lanes(const struct warp *warp, const struct instruction *instruction,
                                     uint32_t lanes)
{
    return instruction->guard.type ? lanes & predicate_read(warp, &instruction->guard) : lanes;
}

static inline void predicate_write(const struct warp *warp, const struct operand *operand,
                                   uint32_t lanes, uint32_t values)
{
    uint32_t *mask = &operand_rows(warp, operand)->lanes[0];

    *mask = (*mask & ~lanes) | (values & lanes);
}

/* One lane's value, extended to 64 bits as the operand's type says. */
static inline uint64_t lane_read(const struct warp *warp, const struct operand *operand,
                                 unsigned lane)
{
    const struct row *rows = operand_rows(warp, operand);

    if (operand->type == TYPE_PRED)
        return predicate_read(warp, operand) >> lane & 1;

    uint64_t high = operand->is_wide ? rows[1].lanes[lane] : 0;
    return type_extend(operand->type, high << 32 | rows[0].lanes[lane]);
}

static inline void lane_write(const struct warp *warp, const struct operand *operand, unsigned lane,
                              uint64_t value)
{
    struct row *rows = operand_rows(warp, operand);

    if (operand->type == TYPE_PRED) {
        predicate_write(warp, operand, 1U << lane, -(uint32_t)(value & 1));
        return;
    }

    value = type_extend(operand->type, value);
    rows[0].lanes[lane] = (uint32_t)value;
    if (operand->is_wide)
        rows[1].lanes[lane] = value >> 32;
}
