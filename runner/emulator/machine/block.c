/* Runs a block: its warps take turns until all have exited. */
#include "runner/emulator/machine/machine.h"

#include "base/memory.h"
#include "runner/emulator/races/shadow.h"

#define STEPS_PER_BLOCK 40
#define STEPS_PER_TURN 20
#define BYTES_FILLED_PER_STEP 16

#define MEMORY_LIMIT (512 * MIB)

/* Hosts fetch cache lines in pairs. */
#define HOST_LINE_PAIR_BYTES 128

void *block_allocate(size_t count, size_t size)
{
    size_t bytes = round_up(count * size + 1, HOST_LINE_PAIR_BYTES);
    void *memory = aligned_alloc(HOST_LINE_PAIR_BYTES, bytes);

    if (!memory)
        abort();
    return memset(memory, 0, bytes);
}

struct block *block_create(void)
{
    return xcalloc(1, sizeof(struct block));
}

void block_destroy(struct block *block)
{
    if (!block)
        return;

    for (int i = 0; i < WARPS_PER_BLOCK; i++)
        free(block->warps[i].copies.list);
    shadow_free(&block->shadow);
    free(block->origins.list);
    free(block);
}

void block_begin_launch(struct block *block, const struct launch *launch, uint64_t step_limit,
                        struct fault *fault)
{
    block->launch = launch;
    block->fault = fault;
    block->steps = 0;
    block->step_limit = step_limit;
    block->journal = NULL;
    block->needs_order = false;
    block->has_found_overflow = false;
    block->stale.lanes = 0;
    block->memory_limit = MEMORY_LIMIT;
    block->most_frame_bytes = 0;
    block->most_local_bytes = 0;
    block->warnings.count = 0;
    block->sites = block_allocate(launch->program->site_count, sizeof *block->sites);
    block->spare_frames =
        block_allocate(launch->program->module->function_count, sizeof *block->spare_frames);

    memset(block->views, 0, sizeof block->views);
    memset(block->traffic.bank_turns, 0, sizeof block->traffic.bank_turns);
    memset(block->traffic.real_turns, 0, sizeof block->traffic.real_turns);
    memset(&block->times, 0, sizeof block->times);

    for (uint32_t i = 0; i < launch->warp_count; i++) {
        block->warps[i].banks[BANK_CONSTANTS] = launch->program->constants;
        block->warps[i].block = block;
        block->warps[i].index = i;
    }
}

void block_end_launch(struct block *block)
{
    for (uint32_t i = 0; i < block->launch->warp_count; i++) {
        struct warp *warp = &block->warps[i];

        /* Only a fault leaves lanes behind. */
        while (warp->path_count > 0)
            call_exit(warp, warp_unpark(warp, 0));

        free(warp->local);
        free(warp->local_origins);
        warp->local = NULL;
        warp->local_origins = NULL;
        warp->local_stride = 0;
    }

    frames_free_spare(block);
    free(block->spare_frames);
    free(block->sites);
}

void block_absorb(struct block *block, struct block *other)
{
    const struct launch *launch = block->launch;

    block->steps += other->steps;
    sites_move(block->sites, other->sites, launch->program->site_count);
    block_times_add(&block->times, other->times.total, other->times.longest,
                    launch->program->part_count);
    warnings_interleave(&block->warnings, &other->warnings);

    if (block->most_frame_bytes < other->most_frame_bytes)
        block->most_frame_bytes = other->most_frame_bytes;
    if (block->most_local_bytes < other->most_local_bytes)
        block->most_local_bytes = other->most_local_bytes;
}

static void reset(struct block *block)
{
    const struct launch *launch = block->launch;

    warp_time_clear(&block->slowest, launch->program->part_count);
    block->live_warps = launch->warp_count;
    block->used_views = 0;
    block->origins.count = 0;
    block->idle_polls = 0;
    block->exits = (struct exits){0};
    shadow_begin_block(block);
    block->traffic.first_block_request = ++block->traffic.request;
    block->steps += STEPS_PER_BLOCK + launch->shared_bytes / BYTES_FILLED_PER_STEP;
    memset(block->shared, (unsigned char)launch->garbage,
           round_up(launch->shared_bytes, VECTOR_BYTES));
    memset(block->shared + launch->program->group_scratch.offset, 0,
           launch->program->group_scratch.size);

    /* A bar.arrive that nobody waited for leaves a count behind. */
    for (; block->used_barriers; block->used_barriers &= block->used_barriers - 1)
        block->barriers[__builtin_ctz(block->used_barriers)] = (struct barrier){0};

    for (uint32_t i = 0; i < launch->warp_count; i++) {
        struct warp *warp = &block->warps[i];
        uint32_t threads = launch->thread_count - i * WARP_SIZE;

        warp->live = threads >= WARP_SIZE ? ALL_LANES : (1U << threads) - 1;
        warp->has_started = false;
        warp->copies.count = 0;
        warp->polled_address = 0;
        warp->loads = (struct load_round){0};
        warp_time_clear(&warp->time, launch->program->part_count);
    }
}

static bool can_run(const struct warp *warp)
{
    if (!warp->has_started)
        return true;

    for (uint32_t i = 0; i < warp->path_count; i++) {
        if (warp->paths[i].state != PATH_AT_BARRIER)
            return true;
    }
    return false;
}

/* A warp only takes its registers when it starts, so warps that never wait all use the same. */
static bool run_warp(struct block *block, struct warp *warp)
{
    block->steps += STEPS_PER_TURN;
    if (!warp->has_started && !call_kernel(warp))
        return false;

    warp->has_started = true;
    if (!warp_take_turn(warp))
        return false;
    if (warp->live)
        return barrier_check_arrival(warp);

    block->live_warps--;
    warp_time_take_later(&block->slowest, &warp->time, block->launch->program->part_count);
    barriers_release_completed(block);
    return true;
}

bool block_run(struct block *block, uint64_t turn)
{
    const struct launch *launch = block->launch;
    bool is_reversed = launch->variation == VARIATION_REVERSED;

    block->turn = turn;
    block->serial = task_serial(launch->task, turn);
    block->follows_overflows = turn == launch->overflow_turn;
    index_split(task_block(launch->task, turn), launch->shape.grid, block->index);
    reset(block);

    while (block->live_warps > 0) {
        bool has_run = false;

        for (uint32_t i = 0; i < launch->warp_count; i++) {
            struct warp *warp = &block->warps[is_reversed ? launch->warp_count - 1 - i : i];

            if (!can_run(warp))
                continue;
            if (!run_warp(block, warp))
                return false;
            has_run = true;
        }

        if (!has_run)
            return barriers_report_deadlock(block);
    }

    block_times_add(&block->times, block->slowest.parts, block->slowest.parts,
                    launch->program->part_count);
    return true;
}
