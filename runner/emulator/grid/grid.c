#include "runner/emulator/grid/grid.h"

#include <math.h>

/* A core is worth starting for about half a millisecond's work. */
#define LEAST_STEPS_PER_CORE 200e3

/* A batch that fails is run again in order, so the first is short, and none is very long. */
#define FIRST_BATCH_STEPS_PER_CORE 400e3
#define BATCH_STEPS_PER_CORE 40e6
#define FIRST_BATCH_BLOCKS_PER_CORE 1
#define BATCH_BLOCKS_PER_CORE 8

/* A core gives up at this many times the steps that were expected of a whole batch. */
#define PATIENCE 4

struct grid {
    struct block *block;
    uint64_t next_block;
    uint64_t block_count;
    uint64_t steps_at_start;
    bool has_had_batch;
};

static bool run_in_order(struct grid *grid, uint64_t count)
{
    for (uint64_t i = 0; i < count; i++) {
        if (!block_run(grid->block, grid->next_block++))
            return false;
    }
    return true;
}

/* Takes the blocks to come to be like those so far. False if no batch is worth it. */
static bool plan_batch(const struct grid *grid, unsigned cores, struct batch_plan *plan)
{
    const struct block *block = grid->block;

    if (grid->next_block == 0 || block_is_out_of_steps(block))
        return false;

    uint64_t steps_left = block->step_limit - block->steps;
    double block_steps = (double)(block->steps - grid->steps_at_start) / (double)grid->next_block;
    double per_core =
        grid->has_had_batch
            ? fmax(BATCH_BLOCKS_PER_CORE, ceil(BATCH_STEPS_PER_CORE / block_steps))
            : fmax(FIRST_BATCH_BLOCKS_PER_CORE, ceil(FIRST_BATCH_STEPS_PER_CORE / block_steps));
    double blocks = fmin((double)(grid->block_count - grid->next_block), per_core * cores);

    blocks = floor(fmin(blocks, fmin(BATCH_BLOCK_LIMIT, (double)steps_left / block_steps)));
    double steps = blocks * block_steps;
    double patience = PATIENCE * steps / cores + BATCH_STEPS_PER_CORE;

    *plan = (struct batch_plan){
        .first_block = grid->next_block,
        .block_count = (uint32_t)blocks,
        .cores = (unsigned)fmin(cores, fmin(blocks, steps / LEAST_STEPS_PER_CORE)),
        .steps_per_core = patience < (double)steps_left ? (uint64_t)patience : steps_left,
    };
    return plan->cores > 1;
}

static bool run_all(struct grid *grid, struct core_set *core_set, bool *is_dependent)
{
    bool may_spread = core_set->count > 1 && !*is_dependent;

    while (may_spread && !grid->block->needs_order && grid->next_block < grid->block_count) {
        uint64_t blocks_left = grid->block_count - grid->next_block;
        struct batch_plan plan;

        if (!plan_batch(grid, core_set->count, &plan)) {
            /* The estimate changes ever more slowly. */
            uint64_t count = 1 + grid->next_block / 8;

            if (!run_in_order(grid, count < blocks_left ? count : blocks_left))
                return false;
            continue;
        }

        enum batch_outcome outcome = batch_run(core_set, &plan, grid->block);
        grid->has_had_batch = true;
        *is_dependent = outcome == BATCH_DEPENDENT;
        may_spread = outcome == BATCH_DONE || outcome == BATCH_TOO_LONG;

        if (outcome == BATCH_DONE)
            grid->next_block += plan.block_count;
        else if (!run_in_order(grid, plan.block_count))
            return false;
    }
    return run_in_order(grid, grid->block_count - grid->next_block);
}

bool grid_run(struct block *block, struct core_set *core_set, bool *is_dependent)
{
    struct grid grid = {block, 0, block->launch->block_count, block->steps};
    bool succeeded = run_all(&grid, core_set, is_dependent);

    core_set_end_launch(core_set);
    return succeeded;
}
