/* Runs a warp. Its lanes are split into paths, and the path that is furthest behind runs until it
 * catches up with another, which it then joins. A path that spins yields, so that all progress. */
#include "runner/emulator/explain/exits.h"
#include "runner/emulator/explain/marks.h"
#include "runner/emulator/machine/machine.h"

#define STEPS_PER_SWITCH 10
#define STEPS_PER_PARKED_PATH 3

void warp_park(struct warp *warp, struct path path)
{
    for (uint32_t i = 0; i < warp->path_count; i++) {
        struct path *other = &warp->paths[i];

        if (other->next == path.next && other->frame == path.frame && other->state == path.state) {
            other->lanes |= path.lanes;
            return;
        }
    }
    warp->paths[warp->path_count++] = path;
}

struct path warp_unpark(struct warp *warp, uint32_t index)
{
    struct path path = warp->paths[index];

    warp->paths[index] = warp->paths[--warp->path_count];
    return path;
}

static int find_path(const struct warp *warp, enum path_state state)
{
    for (uint32_t i = 0; i < warp->path_count; i++) {
        if (warp->paths[i].state == state)
            return i;
    }
    return -1;
}

static bool is_behind(const struct path *path, const struct path *other)
{
    if (path->frame->depth != other->frame->depth)
        return path->frame->depth > other->frame->depth;
    return path->frame->function == other->frame->function && path->next < other->next;
}

static int find_furthest_behind(const struct warp *warp, enum path_state state)
{
    int best = -1;

    for (uint32_t i = 0; i < warp->path_count; i++) {
        if (warp->paths[i].state == state &&
            (best < 0 || is_behind(&warp->paths[i], &warp->paths[best])))
            best = i;
    }
    return best;
}

/* The nearest instruction at which other lanes of the frame are ready, or else its end. */
static const struct instruction *find_meeting_point(const struct warp *warp,
                                                    const struct frame *frame)
{
    const struct instruction *nearest =
        frame->function->instructions + frame->function->instruction_count;

    for (uint32_t i = 0; i < warp->path_count; i++) {
        const struct path *other = &warp->paths[i];

        if (other->state == PATH_READY && other->frame == frame && other->next < nearest)
            nearest = other->next;
    }
    return nearest;
}

static inline void charge(struct warp *warp, const struct instruction *from,
                          const struct instruction *to, uint32_t lanes)
{
    struct site *sites = warp->block->sites;

    sites[from->site].run_change++;
    sites[to->site].run_change--;
    if (lanes != warp->live) {
        uint32_t idle = count_lanes(warp->live & ~lanes);

        sites[from->site].idle_change += idle;
        sites[to->site].idle_change -= idle;
    }

    warp->block->steps += to->before.steps - from->before.steps;

    struct part_time *time = &warp->time.parts[to[-1].part];
    time->issue += to->before.issue - from->before.issue;
    time->cycles += to->before.latency - from->before.latency;
    warp->time.cycles += to->before.latency - from->before.latency;
    if (warp->loads.number && to[-1].ends_stretch &&
        (!to[-1].is_unrolled || ++warp->loads.trips == PTXAS_UNROLLING))
        load_round_end(&warp->loads, &warp->time);
}

/* Carries out an instruction that may move or hold up the path's lanes, and parks them. */
static bool steer(struct warp *warp, struct path path)
{
    const struct instruction *instruction = path.next;

    if (instruction->family == FAMILY_COLLECTIVE || instruction->family == FAMILY_MATRIX)
        return collective_arrive(warp, path);

    switch (instruction->operation) {
    case OP_BRANCH:
        path.next = path.frame->function->instructions + instruction->target;
        if (path.next <= instruction && ++warp->turn_used > TURN_LENGTH) {
            path.state = PATH_YIELDED;
            warp->turn_used = 0;
        }
        warp_park(warp, path);
        return true;
    case OP_CALL:
        return call_function(warp, path);
    case OP_RETURN:
        call_return(warp, path);
        return true;
    case OP_EXIT:
        call_exit(warp, path);
        return true;
    case OP_TRAP:
        warp_park(warp, path);
        return report(warp, instruction, first_lane(path.lanes), FAULT_TRAP,
                      "reaches a trap, which stops the kernel. Look for __trap(), or for a library "
                      "call that cannot work in this launch, such as a grid-wide sync.");
    case OP_UNSUPPORTED:
        warp_park(warp, path);
        return report_unsupported(warp, instruction, first_lane(path.lanes));
    default:
        path.state = PATH_AT_BARRIER;
        warp_park(warp, path);
        return true;
    }
}

/* Parks the lanes that a guard keeps from the instruction, and steers the others. */
static bool split(struct warp *warp, struct path path, uint32_t taken)
{
    if (taken != path.lanes)
        warp_park(warp, (struct path){path.next + 1, path.frame, path.lanes & ~taken});

    path.lanes = taken;
    return steer(warp, path);
}

/* The emulator's inner loop. Whatever happens, the path's lanes end up parked or exited. */
static bool run_path(struct warp *warp, struct path path)
{
    const struct instruction *code = path.frame->function->instructions;
    const struct instruction *meeting_point = find_meeting_point(warp, path.frame);

    warp_enter(warp, path.frame);
    while (path.next < meeting_point && !block_is_out_of_steps(warp->block)) {
        const struct instruction *at = path.next;

        for (; at != meeting_point && at->run; at++) {
            uint32_t lanes = guarded_lanes(warp, at, path.lanes);

            if (path.frame->has_marks)
                marks_follow(warp, at, path.lanes);
            if (lanes && !at->run(warp, at, lanes)) {
                warp_park(warp, path);
                return false;
            }
        }

        charge(warp, path.next, at == meeting_point ? at : at + 1, path.lanes);
        path.next = at;
        if (at == meeting_point)
            break;

        if (path.frame->has_marks)
            marks_follow(warp, at, path.lanes);

        uint32_t taken = guarded_lanes(warp, at, path.lanes);
        if (at->flags & (FLAG_TAKEN_LEAVES | FLAG_UNTAKEN_LEAVES))
            exits_note(warp, at, path.lanes, taken);

        if (taken == 0) {
            path.next = at + 1;
        } else if (taken == path.lanes && at->operation == OP_BRANCH &&
                   warp->turn_used < TURN_LENGTH) {
            path.next = code + at->target;
            warp->turn_used += path.next <= at;
        } else {
            return split(warp, path, taken);
        }
    }

    warp_park(warp, path);
    if (block_is_out_of_steps(warp->block))
        return report_time(warp, path.next, first_lane(path.lanes));
    return true;
}

static void wake_yielded(struct warp *warp)
{
    for (int index; (index = find_path(warp, PATH_YIELDED)) >= 0;) {
        struct path path = warp_unpark(warp, index);

        path.state = PATH_READY;
        warp_park(warp, path);
    }
}

bool warp_take_turn(struct warp *warp)
{
    warp->turn_used = 0;
    wake_yielded(warp);

    for (;;) {
        int ready = find_furthest_behind(warp, PATH_READY);

        warp->block->steps += STEPS_PER_SWITCH + warp->path_count * STEPS_PER_PARKED_PATH;
        if (ready >= 0) {
            if (!run_path(warp, warp_unpark(warp, ready)))
                return false;
            continue;
        }

        /* The lanes that these wait for have exited, or are held up and will never come. */
        int stranded = find_furthest_behind(warp, PATH_AT_COLLECTIVE);
        if (stranded < 0 || find_path(warp, PATH_YIELDED) >= 0)
            return true;
        if (!collective_release(warp, stranded))
            return false;
    }
}
