#include "runner/emulator/cost/walk.h"

#include "base/memory.h"
#include "runner/emulator/cost/parts.h"
#include "runner/emulator/cost/timing.h"
#include "runner/emulator/cost/values.h"
#include "runner/emulator/records/timeline.h"
#include "runner/model/card.h"

#include <math.h>

#define SAMPLED_WARPS 512
#define REACH_STEPS 100000
#define TRIP_GAP_LIMIT 80
#define ROWS_PER_STEP 8
#define IDLE_SAMPLES 12
#define IDLE_PRECISION 256 /* in parts of a grid */

/* Three trips show whether a loop's registers and tests change evenly. */
#define LEARNT_TRIPS 3

/* The last trips are walked, so that the loop ends as it really would. */
#define LAST_TRIPS 2
#define LEAST_SKIPPED_TRIPS 3

#define GOLDEN_SECTION 0.6180339887498949

struct walk {
    struct walked_thread thread;
    const struct instruction *code;
    uint32_t end;
    uint32_t row_count;
    int64_t *steps_left;
    struct value *saved; /* for each depth of loops, the registers after each of three trips */
    double counts[PART_LIMIT][MEASURE_COUNT]; /* of the thread */
    struct walked_part *parts;
    double constant_span; /* the furthest that one load has moved */
    uint32_t lane;
    uint64_t *addresses; /* while lanes are compared: where each instruction first went, or 0 */
};

/* One trip round a loop. */
struct trip {
    double weight; /* how many it stands for, with those of the loops around it */
    bool may_guess_exit;
    uint32_t gap_count;
    int64_t gaps[TRIP_GAP_LIMIT]; /* of the tests that could have ended the loop */
};

static uint32_t walk_loop(struct walk *walk, const struct loop_range *loop, uint32_t at,
                          double weight);

static bool is_outside(const struct loop_range *loop, uint32_t at)
{
    return at < loop->first || at > loop->last;
}

static bool leaves(const struct walk *walk, const struct loop_range *loop, uint32_t at)
{
    const struct instruction *next = &walk->code[at];

    return is_outside(loop, at) ||
           (next->operation == OP_BRANCH && !next->guard.type && is_outside(loop, next->target));
}

/* Where data decides, the walk stays in a loop that has a bound, and enters guarded code. */
static bool takes_branch(struct walk *walk, const struct loop_range *loop, uint32_t at,
                         const struct value *guard, struct trip *trip)
{
    const struct instruction *branch = &walk->code[at];
    bool taken_leaves = leaves(walk, loop, branch->target);
    bool is_exit = loop->depth > 0 && taken_leaves != leaves(walk, loop, at + 1);

    for (unsigned i = 0; is_exit && i < guard->gap_count && trip->gap_count < TRIP_GAP_LIMIT; i++)
        trip->gaps[trip->gap_count++] = guard->gaps[i];
    if (guard->is_known)
        return guard->bits;
    if (!is_exit)
        return (branch->flags & (FLAG_TAKEN_LEAVES | FLAG_UNTAKEN_LEAVES)) == FLAG_UNTAKEN_LEAVES;

    walk->parts[loop->part].depends_on_data = true;
    return taken_leaves == trip->may_guess_exit;
}

static void note_address(struct walk *walk, uint32_t at)
{
    const struct instruction *access = &walk->code[at];

    if (access->family != FAMILY_MEMORY)
        return;

    struct value address = values_read(&walk->thread, instruction_sources(access));
    if (!address.is_known)
        return;

    if (!walk->addresses[at] && (access->space == SPACE_GLOBAL || access->space == SPACE_CONST))
        walk->addresses[at] = address.bits;
    if (access->space == SPACE_CONST)
        walk->constant_span =
            fmax(walk->constant_span, fabs((double)address.bits - (double)walk->addresses[at]));
}

/* Gives the index of the next instruction. */
static uint32_t walk_instruction(struct walk *walk, const struct loop_range *loop, uint32_t at,
                                 struct trip *trip)
{
    const struct instruction *instruction = &walk->code[at];
    double *counts = walk->counts[instruction->part];
    struct value guard = {1, true};

    if (instruction->guard.type)
        guard = values_read(&walk->thread, &instruction->guard);

    counts[MEASURE_ISSUE] +=
        trip->weight * (instruction[1].before.issue - instruction->before.issue);
    if (instruction->operation == OP_BRANCH)
        return takes_branch(walk, loop, at, &guard, trip) ? instruction->target : at + 1;
    if (guard.is_known && !guard.bits)
        return at + 1;
    if (instruction_ends_block(instruction))
        return guard.is_known ? walk->end : at + 1;

    counts[instruction->space == SPACE_SHARED && instruction->operation != OP_COPY_ASYNC
               ? MEASURE_SHARED
               : MEASURE_BYTES] += trip->weight * instruction_access_bytes(instruction);
    counts[MEASURE_ROUNDS] +=
        trip->weight * instruction->opens_round / (instruction->is_unrolled ? PTXAS_UNROLLING : 1);
    if (walk->addresses)
        note_address(walk, at);
    values_compute(&walk->thread, instruction, guard.is_known);
    return at + 1;
}

/* Goes on until the thread has left the loop or is back at its start, and gives where it is. */
static uint32_t walk_trip(struct walk *walk, const struct loop_range *loop, uint32_t at,
                          struct trip *trip)
{
    const struct loop_range *loops = walk->thread.program->loops;

    do {
        const struct loop_range *inner = &loops[walk->code[at].loop];

        if (--*walk->steps_left < 0)
            return walk->end;
        while (inner->depth > loop->depth + 1)
            inner = &loops[inner->parent];
        at = inner == loop ? walk_instruction(walk, loop, at, trip)
                           : walk_loop(walk, inner, at, trip->weight);
    } while (at > loop->first && at <= loop->last);
    return at;
}

/* How many more trips it takes for a test to change, if all the tests move evenly; otherwise 0. */
static uint64_t trips_left(const struct trip trips[LEARNT_TRIPS])
{
    double fewest = INFINITY;

    if (trips[0].gap_count == TRIP_GAP_LIMIT || trips[0].gap_count != trips[1].gap_count ||
        trips[1].gap_count != trips[2].gap_count)
        return 0;

    for (uint32_t i = 0; i < trips->gap_count; i++) {
        double gap = (double)trips[2].gaps[i];
        double slope = gap - (double)trips[1].gaps[i];

        if (slope != (double)trips[1].gaps[i] - (double)trips[0].gaps[i])
            return 0;
        if (gap * slope <= 0 && slope != 0)
            fewest = fmin(fewest, -gap / slope);
    }
    return isinf(fewest) ? 0 : (uint64_t)fewest;
}

/* Sets the registers to what they are that many trips after the third of those saved. */
static void extrapolate(struct walk *walk, const struct value *saved, uint64_t trips)
{
    for (uint32_t row = 0; row < walk->row_count; row++) {
        const struct value *first = &saved[row];
        const struct value *second = first + walk->row_count;
        const struct value *third = second + walk->row_count;
        uint64_t step = third->bits - second->bits;

        walk->thread.values[row] = *third;
        walk->thread.values[row].bits += step * trips;
        walk->thread.values[row].is_known &=
            first->is_known && second->is_known && step == second->bits - first->bits;
    }
}

/* The middle trip stands for all, which is exact where inner loops grow evenly. */
static void skip_trips(struct walk *walk, const struct loop_range *loop, const struct value *saved,
                       uint64_t count, double weight)
{
    extrapolate(walk, saved, count / 2);
    walk_trip(walk, loop, loop->first, &(struct trip){weight * (double)count});
    extrapolate(walk, saved, count);
}

static uint32_t walk_loop(struct walk *walk, const struct loop_range *loop, uint32_t at,
                          double weight)
{
    struct value *saved = walk->saved + (size_t)(loop->depth - 1) * LEARNT_TRIPS * walk->row_count;
    struct trip trips[LEARNT_TRIPS];
    bool is_unbounded = false;

    for (;;) {
        for (int i = 0; i < LEARNT_TRIPS; i++) {
            trips[i] = (struct trip){weight, is_unbounded};
            at = walk_trip(walk, loop, at, &trips[i]);
            if (at != loop->first)
                return at;

            memcpy(saved + (size_t)i * walk->row_count, walk->thread.values,
                   walk->row_count * sizeof *saved);
            *walk->steps_left -= walk->row_count / ROWS_PER_STEP;
        }

        uint64_t left = trips_left(trips);
        is_unbounded = left == 0;
        if (left >= LAST_TRIPS + LEAST_SKIPPED_TRIPS)
            skip_trips(walk, loop, saved, left - LAST_TRIPS, weight);
    }
}

static void walk_warp(struct walk *walk, uint64_t block, uint32_t warp,
                      double totals[PART_LIMIT][MEASURE_COUNT])
{
    const struct program *program = walk->thread.program;

    index_split(block, walk->thread.shape->grid, walk->thread.block);
    walk->thread.index = warp * WARP_SIZE + walk->lane;
    memset(walk->thread.values, 0, walk->row_count * sizeof *walk->thread.values);
    memset(walk->counts, 0, program->part_count * sizeof *walk->counts);
    *walk->steps_left -= walk->row_count / ROWS_PER_STEP;
    walk_trip(walk, program->loops, 0, &(struct trip){1});

    for (uint32_t part = 0; part < program->part_count; part++) {
        for (int measure = 0; measure < MEASURE_COUNT; measure++) {
            double *most = &walk->parts[part].most[measure];

            totals[part][measure] += walk->counts[part][measure];
            *most = fmax(*most, walk->counts[part][measure]);
        }
    }
}

static uint64_t common_divisor(uint64_t left, uint64_t right)
{
    return right == 0 ? left : common_divisor(right, left % right);
}

/* Steps of this size visit each of `count` places once, and spread evenly from the start. */
static uint64_t even_stride(uint64_t count)
{
    uint64_t stride = (uint64_t)(GOLDEN_SECTION * (double)count) + 1;

    while (common_divisor(stride, count) != 1)
        stride++;
    return stride;
}

/* Takes each of a block's warps equally often, from the blocks between the first and the last.
 * Gives how many warps of the launch each stands for. */
static double walk_sample(struct walk *walk, uint64_t blocks, int64_t last_step,
                          double totals[PART_LIMIT][MEASURE_COUNT])
{
    uint32_t warps = shape_warps(walk->thread.shape);
    uint64_t stride = even_stride(blocks);
    uint64_t wanted = (uint64_t)fmin((double)SAMPLED_WARPS / warps, (double)blocks);
    uint64_t taken = 0;

    do {
        for (uint32_t warp = 0; warp < warps; warp++) {
            unsigned __int128 place = (unsigned __int128)(warp * wanted + taken) * stride;

            walk_warp(walk, 1 + (uint64_t)(place % blocks), warp, totals);
        }
    } while (++taken<wanted && * walk->steps_left> last_step);
    return (double)blocks / (double)taken;
}

/* Its registers are the caller's to free. */
static struct walk begin_walk(const struct program *program, const void *parameters,
                              const struct launch_shape *shape, struct walked_part *parts,
                              int64_t *steps_left)
{
    uint32_t rows = program->kernel->row_count;
    uint32_t depth = 0;

    for (uint32_t i = 0; i < program->loop_count; i++)
        depth = program->loops[i].depth > depth ? program->loops[i].depth : depth;

    struct value *values = xcalloc((size_t)rows * (1 + LEARNT_TRIPS * depth) + 1, sizeof *values);
    return (struct walk){
        .thread = {program, shape, parameters, .values = values},
        .code = program->kernel->instructions,
        .end = program->kernel->instruction_count,
        .row_count = rows,
        .steps_left = steps_left,
        .saved = values + rows,
        .parts = parts,
    };
}

/* Walks the launch's first two threads, and sets which parts they show to be scattered. */
static void compare_lanes(struct walk *walk, double totals[PART_LIMIT][MEASURE_COUNT])
{
    AUTO_FREE uint64_t *first = xcalloc(walk->end, sizeof *first);
    AUTO_FREE uint64_t *second = xcalloc(walk->end, sizeof *second);

    for (walk->lane = 0; walk->lane < 2 && walk->lane < shape_threads(walk->thread.shape);
         walk->lane++) {
        walk->addresses = walk->lane == 0 ? first : second;
        walk_warp(walk, 0, 0, totals);
    }

    for (uint32_t i = 0; i < walk->end; i++) {
        uint64_t apart = first[i] > second[i] ? first[i] - second[i] : second[i] - first[i];

        walk->parts[walk->code[i].part].is_scattered |=
            first[i] && second[i] && apart >= SECTOR_BYTES;
    }
    walk->lane = 0;
    walk->addresses = NULL;
}

static bool is_idle(struct walk *walk, uint64_t block)
{
    double totals[PART_LIMIT][MEASURE_COUNT] = {0};
    uint32_t warps = shape_warps(walk->thread.shape);

    for (uint32_t warp = 0; warp < warps; warp++) {
        walk_warp(walk, block, warp, totals);
        for (uint32_t part = 0; part < PART_LIMIT; part++) {
            if (totals[part][MEASURE_BYTES] > 0)
                return false;
        }
    }
    return true;
}

/* A grid that is larger than the data ends in blocks that only find that out. */
static double find_idle_share(struct walk *walk, uint64_t blocks)
{
    uint64_t busy = 0;
    uint64_t idle = blocks - 1;

    if (!is_idle(walk, idle) || is_idle(walk, busy))
        return 0;

    while (idle - busy > 1 + blocks / IDLE_PRECISION) {
        uint64_t middle = busy + (idle - busy) / 2;

        *(is_idle(walk, middle) ? &idle : &busy) = middle;
    }

    /* Idle blocks may instead lie between busy ones. */
    for (int i = 1; i <= IDLE_SAMPLES; i++) {
        double place = fmod(i * GOLDEN_SECTION, 1) * (double)(blocks - idle);

        if (!is_idle(walk, idle + (uint64_t)place))
            return 0;
    }
    return (double)(blocks - idle) / (double)blocks;
}

uint32_t walk_reach(const struct program *program, const void *parameters,
                    const struct launch_shape *shape)
{
    struct walked_part parts[PART_LIMIT] = {0};
    double totals[PART_LIMIT][MEASURE_COUNT] = {0};
    int64_t steps_left = REACH_STEPS;
    struct walk walk = begin_walk(program, parameters, shape, parts, &steps_left);
    uint32_t reached = 1;

    compare_lanes(&walk, totals);
    for (uint32_t part = 0; part < program->part_count; part++) {
        reached |= (uint32_t)(totals[part][MEASURE_ISSUE] > 0) << part;
        reached |= (uint32_t)parts[part].is_scattered << (PART_LIMIT + part);
    }
    free(walk.thread.values);
    return reached;
}

void walk_launch(const struct program *program, const void *parameters, struct task_record *task,
                 int64_t share, int64_t *steps_left)
{
    uint64_t blocks = index_count(task->shape.grid);
    int64_t last_step = *steps_left - share;

    if (*steps_left <= 0)
        return;

    struct walk walk = begin_walk(program, parameters, &task->shape, task->walked, steps_left);
    double ends[PART_LIMIT][MEASURE_COUNT] = {0};
    double middle[PART_LIMIT][MEASURE_COUNT] = {0};

    compare_lanes(&walk, middle);
    memset(middle, 0, sizeof middle);
    task->constant_span = walk.constant_span;

    /* The first block and the last often have work of their own. */
    for (uint32_t warp = 0; warp < shape_warps(&task->shape); warp++) {
        walk_warp(&walk, 0, warp, ends);
        if (blocks > 1)
            walk_warp(&walk, blocks - 1, warp, ends);
    }

    double weight = blocks > 2 ? walk_sample(&walk, blocks - 2, last_step, middle) : 0;
    for (uint32_t part = 0; part < program->part_count; part++) {
        for (int measure = 0; measure < MEASURE_COUNT; measure++)
            task->walked[part].total[measure] =
                ends[part][measure] + weight * middle[part][measure];
    }
    task->idle_share = find_idle_share(&walk, blocks);
    if (program->callee_part)
        task->walked[program->callee_part].depends_on_data = true;
    task->is_walked = *steps_left >= 0;
    free(walk.thread.values);
}
