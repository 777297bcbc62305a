/* A block's barriers. As on a GPU they count warps, and a warp arrives once each of its lanes has
 * either reached the barrier or exited. */
#include "runner/emulator/machine/machine.h"

#include "base/memory.h"
#include "runner/emulator/explain/exits.h"
#include "runner/emulator/races/shadow.h"

#define STEPS_PER_ARRIVAL 15

static bool is_reduction(const struct instruction *instruction)
{
    return instruction->destination_count > 0;
}

static uint32_t barrier_number(struct warp *warp, const struct path *path)
{
    warp_enter(warp, path->frame);
    return lane_read(warp, instruction_sources(path->next), first_lane(path->lanes));
}

/* 0 if the barrier is for the whole block. */
static uint32_t thread_count(struct warp *warp, const struct path *path)
{
    const struct instruction *instruction = path->next;

    warp_enter(warp, path->frame);
    if (instruction->source_count - is_reduction(instruction) < 2)
        return 0;
    return lane_read(warp, &instruction_sources(instruction)[1], first_lane(path->lanes));
}

static void count_votes(struct warp *warp, const struct path *path, struct barrier *barrier)
{
    const struct instruction *instruction = path->next;

    warp_enter(warp, path->frame);
    uint32_t votes =
        predicate_read(warp, &instruction_sources(instruction)[instruction->source_count - 1]);
    barrier->true_count += count_lanes(path->lanes & votes);
    barrier->false_count += count_lanes(path->lanes & ~votes);
}

static void give_result(struct warp *warp, const struct path *path, const struct barrier *barrier)
{
    uint32_t result = barrier->true_count;

    if (path->next->operation == OP_BARRIER_AND)
        result = barrier->false_count == 0;
    if (path->next->operation == OP_BARRIER_OR)
        result = barrier->true_count > 0;

    warp_enter(warp, path->frame);
    warp->block->steps += 2 * count_lanes(path->lanes);
    for (uint32_t rest = path->lanes; rest; rest &= rest - 1)
        lane_write(warp, path->next->operands, first_lane(rest), result);
}

/* Paths that wait at different instructions go on at different ones, so none need merging. */
static void let_through(struct warp *warp, const struct barrier *barrier)
{
    for (struct path *path = warp->paths; path < warp->paths + warp->path_count; path++) {
        if (is_reduction(path->next))
            give_result(warp, path, barrier);

        path->next++;
        path->state = PATH_READY;
    }
}

static void release_if_complete(struct block *block, uint32_t number)
{
    struct barrier *barrier = &block->barriers[number];

    if (barrier->arrived < (barrier->expected ? barrier->expected : block->live_warps))
        return;

    bool is_whole_block = count_lanes(barrier->waiting) == block->live_warps;
    if (is_whole_block)
        shadow_sync_block(block);
    if (barrier->expected == 0 && barrier->waiting) {
        struct warp *first = &block->warps[__builtin_ctz(barrier->waiting)];

        exits_check(first, first->paths);
    }

    for (uint32_t rest = barrier->waiting; rest; rest &= rest - 1) {
        struct warp *warp = &block->warps[__builtin_ctz(rest)];

        if (!is_whole_block)
            ordering_acquire(&block->ordering, warp->index, CHANNEL_BARRIER + number);
        let_through(warp, barrier);
        warp_time_take_later(&warp->time, &block->arrivals[number],
                             block->launch->program->part_count);
    }
    *barrier = (struct barrier){0};
    block->used_barriers &= ~(1U << number);
}

void barriers_release_completed(struct block *block)
{
    for (uint32_t rest = block->used_barriers; rest; rest &= rest - 1)
        release_if_complete(block, __builtin_ctz(rest));
}

static bool is_all_at_one_barrier(struct warp *warp)
{
    for (uint32_t i = 0; i < warp->path_count; i++) {
        if (warp->paths[i].state != PATH_AT_BARRIER ||
            barrier_number(warp, &warp->paths[i]) != barrier_number(warp, warp->paths))
            return false;
    }
    return true;
}

/* PTX lets threads meet from different instructions, unless the barrier is an aligned one, as
 * __syncthreads() is. The compiler may copy an instruction, so only its line counts. */
static void check_not_split(struct warp *warp, struct barrier *barrier)
{
    for (const struct path *path = warp->paths; path < warp->paths + warp->path_count; path++) {
        warp_enter(warp, path->frame);
        uint32_t line = warp_line(warp, path->next);
        uint32_t thread = warp->index * WARP_SIZE + first_lane(path->lanes);

        if (barrier->line == 0) {
            barrier->line = line;
            barrier->first_thread = thread;
        }

        struct note note = {path->next->semantics & SEMANTICS_ALIGNED ? NOTE_BARRIER
                                                                      : NOTE_POSSIBLE_BARRIER,
                            barrier->line, line};
        if (line == 0 || line == barrier->line ||
            !warnings_have_room(&warp->block->warnings, note.kind, note.line))
            continue;

        AUTO_FREE char *what = xformat(
            "waits at this barrier while thread %s waits at the one on line %u. Every thread "
            "of a block must reach the same __syncthreads(): move it out of any condition or loop "
            "that differs between threads.",
            thread_label(warp->block->launch, thread).text, line);
        report_warning(warp->block, barrier->first_thread, note, what);
    }
}

bool barrier_check_arrival(struct warp *warp)
{
    const struct path *first = warp->paths;
    struct block *block = warp->block;

    if (!is_all_at_one_barrier(warp))
        return true;

    uint32_t number = barrier_number(warp, first);
    uint32_t threads = thread_count(warp, first);
    if (number >= BARRIER_COUNT || threads % WARP_SIZE != 0)
        return report(warp, first->next, first_lane(first->lanes), FAULT_BARRIER,
                      "waits at barrier %u for %u threads. Barriers are numbered from 0 to 15, and "
                      "a count of threads must be a multiple of 32.",
                      number, threads);

    struct barrier *barrier = &block->barriers[number];
    block->steps += STEPS_PER_ARRIVAL;
    block->used_barriers |= 1U << number;
    if (threads == 0)
        check_not_split(warp, barrier);
    barrier->arrived++;
    barrier->expected = threads / WARP_SIZE;
    if (barrier->arrived == 1)
        block->arrivals[number].cycles = 0;
    warp_time_take_later(&block->arrivals[number], &warp->time, block->launch->program->part_count);

    for (uint32_t i = 0; i < warp->path_count; i++) {
        if (is_reduction(warp->paths[i].next))
            count_votes(warp, &warp->paths[i], barrier);
    }

    if (threads != 0) {
        ordering_release(&block->ordering, warp->index, CHANNEL_BARRIER + number);
        block->steps += block->launch->warp_count;
    }

    if (first->next->operation == OP_BARRIER_ARRIVE)
        let_through(warp, barrier);
    else
        barrier->waiting |= 1U << warp->index;

    release_if_complete(block, number);
    return true;
}

bool barriers_report_deadlock(struct block *block)
{
    struct warp *stuck = block->warps;
    uint32_t here = 0;
    uint32_t elsewhere = 0;

    while (stuck->path_count == 0)
        stuck++;

    uint32_t number = barrier_number(stuck, stuck->paths);
    for (struct warp *warp = stuck; warp < block->warps + block->launch->warp_count; warp++) {
        for (uint32_t i = 0; i < warp->path_count; i++) {
            if (barrier_number(warp, &warp->paths[i]) == number)
                here += count_lanes(warp->paths[i].lanes);
            else
                elsewhere += count_lanes(warp->paths[i].lanes);
        }
    }

    uint32_t threads = thread_count(stuck, stuck->paths);
    return report(stuck, stuck->paths->next, first_lane(stuck->paths->lanes), FAULT_BARRIER,
                  "waits at a barrier that can never complete: it needs %u threads, %u are waiting "
                  "there, %u wait at other barriers and %u have exited. Make every thread that a "
                  "barrier counts on reach it.",
                  threads ? threads : here + elsewhere, here, elsewhere,
                  block->launch->thread_count - here - elsewhere);
}
