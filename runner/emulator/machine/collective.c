/* Shuffles, votes and the like. Lanes wait for the others of their mask, which may arrive at
 * another instruction of the same kind; then all offer a value, and each takes its result. */
#include "runner/emulator/explain/marks.h"
#include "runner/emulator/machine/machine.h"
#include "runner/emulator/operations/operations.h"

#define STEPS_PER_MEETING 40
#define STEPS_PER_LANE 4

struct meeting {
    struct path paths[WARP_SIZE];
    uint32_t path_count;
    uint32_t lanes;
    uint32_t offers[2][WARP_SIZE]; /* low and high words; 0 from lanes that are not here */
    uint32_t votes;
    bool has_marks;
    uint16_t origins[WARP_SIZE]; /* of the offers, if it has marks */
};

static const uint32_t *source_lanes(const struct warp *warp, const struct instruction *instruction,
                                    unsigned index)
{
    return operand_rows(warp, &instruction_sources(instruction)[index])->lanes;
}

/* The live lanes that the path's lanes name in their masks. */
static uint32_t lanes_needed(const struct warp *warp, const struct path *path)
{
    const struct instruction *instruction = path->next;
    uint32_t needed = 0;

    if (instruction->family == FAMILY_MATRIX)
        return warp->live;

    const struct operand *mask = &instruction_sources(instruction)[instruction->source_count - 1];
    if (mask->bank == BANK_CONSTANTS)
        return warp->banks[BANK_CONSTANTS][mask->row].lanes[0] & warp->live;

    for (uint32_t rest = path->lanes; rest; rest &= rest - 1)
        needed |= path->frame->rows[mask->row].lanes[first_lane(rest)];
    return needed & warp->live;
}

static bool can_meet(const struct path *path, const struct path *other)
{
    if (other->state != PATH_AT_COLLECTIVE)
        return false;
    if (path->next->family == FAMILY_MATRIX)
        return other->next == path->next && other->frame == path->frame;
    return other->next->operation == path->next->operation && other->next->type == path->next->type;
}

static void offer(struct warp *warp, const struct path *path, struct meeting *meeting)
{
    const struct operand *source = instruction_sources(path->next);

    warp_enter(warp, path->frame);
    if (source->type == TYPE_PRED) {
        meeting->votes |= predicate_read(warp, source) & path->lanes;
        return;
    }

    for (unsigned word = 0; word < type_bytes(source->type) / 4; word++) {
        const struct row *row = operand_rows(warp, source) + word;

        for (unsigned lane = 0; lane < WARP_SIZE; lane++)
            meeting->offers[word][lane] |= row->lanes[lane] & -(path->lanes >> lane & 1);
    }
}

/* The lane to read from, or -1 if that would be outside the lane's segment. */
static inline int shuffle_source(enum operation operation, int lane, int distance, uint32_t control)
{
    int segment = control >> 8 & 31;
    int bound = (lane & segment) | (control & 31 & ~segment);
    int source;

    if (operation == OP_SHUFFLE_UP)
        return lane - distance >= bound ? lane - distance : -1;

    if (operation == OP_SHUFFLE_DOWN)
        source = lane + distance;
    else if (operation == OP_SHUFFLE_BUTTERFLY)
        source = lane ^ distance;
    else
        source = (lane & segment) | (distance & ~segment);
    return source <= bound ? source : -1;
}

static void offer_marks(struct warp *warp, const struct path *path, struct meeting *meeting)
{
    if (!meeting->has_marks)
        memset(meeting->origins, 0, sizeof meeting->origins);
    meeting->has_marks = true;

    for (uint32_t rest = path->lanes; rest; rest &= rest - 1)
        meeting->origins[first_lane(rest)] =
            marks_origin(warp, instruction_sources(path->next), first_lane(rest));
    warp->block->steps += STEPS_PER_LANE * count_lanes(path->lanes);
}

/* The value is undefined. An H100 gives 0, and so does the emulator unless it is varied. */
static void take_from_absent_lane(struct warp *warp, const struct instruction *instruction,
                                  unsigned lane)
{
    struct origin origin = {.line = warp_line(warp, instruction), .kind = ORIGIN_ABSENT_LANE};

    operand_rows(warp, instruction->operands)->lanes[lane] =
        warp->block->launch->variation == VARIATION_ABSENT_LANES ? GARBAGE_LARGE : 0;
    marks_set(warp, instruction->operands, lane, origins_share(&warp->block->origins, origin));
}

static void shuffle(struct warp *warp, const struct path *path, const struct meeting *meeting)
{
    const struct instruction *instruction = path->next;
    const uint32_t *distances = source_lanes(warp, instruction, 1);
    const uint32_t *controls = source_lanes(warp, instruction, 2);
    uint32_t *results = operand_rows(warp, instruction->operands)->lanes;
    enum operation operation = instruction->operation;
    uint32_t in_range = 0;

    for (uint32_t rest = path->lanes; rest; rest &= rest - 1) {
        int lane = first_lane(rest);
        int source = shuffle_source(operation, lane, distances[lane] & 31, controls[lane]);

        in_range |= (uint32_t)(source >= 0) << lane;
        results[lane] = meeting->offers[0][source >= 0 ? source : lane];
        if (source >= 0 && !(meeting->lanes >> source & 1))
            take_from_absent_lane(warp, instruction, lane);
        else if (meeting->has_marks)
            marks_set(warp, instruction->operands, lane,
                      meeting->origins[source >= 0 ? source : lane]);
        if (meeting->has_marks && instruction->destination_count == 2)
            marks_set(warp, &instruction->operands[1], lane, 0);
    }

    if (instruction->destination_count == 2)
        predicate_write(warp, &instruction->operands[1], path->lanes, in_range);
}

static uint32_t lanes_matching(const struct meeting *meeting, unsigned lane)
{
    uint32_t matching = 0;

    for (unsigned other = 0; other < WARP_SIZE; other++) {
        if (meeting->offers[0][other] == meeting->offers[0][lane] &&
            meeting->offers[1][other] == meeting->offers[1][lane])
            matching |= 1U << other;
    }
    return matching;
}

static uint64_t reduce(const struct instruction *instruction, const struct meeting *meeting,
                       uint32_t members)
{
    uint64_t total = type_extend(instruction->type, meeting->offers[0][first_lane(members)]);

    for (uint32_t rest = members & (members - 1); rest; rest &= rest - 1)
        total =
            atomic_combine(instruction, total,
                           type_extend(instruction->type, meeting->offers[0][first_lane(rest)]));
    return total;
}

static uint64_t poll_members(const struct instruction *instruction, const struct meeting *meeting,
                             unsigned lane, uint32_t members)
{
    uint32_t votes = meeting->votes & members;

    switch (instruction->operation) {
    case OP_VOTE_ALL:
        return votes == members;
    case OP_VOTE_ANY:
        return votes != 0;
    case OP_VOTE_UNIFORM:
        return votes == 0 || votes == members;
    case OP_VOTE_BALLOT:
        return votes;
    case OP_MATCH_ANY:
        return lanes_matching(meeting, lane) & members;
    case OP_MATCH_ALL:
        return (lanes_matching(meeting, lane) & members) == members ? members : 0;
    default:
        return reduce(instruction, meeting, members);
    }
}

/* Lanes with the same mask get the same result, but for match.any, so it is worked out once. */
static void poll(struct warp *warp, const struct path *path, const struct meeting *meeting)
{
    const struct instruction *instruction = path->next;
    const uint32_t *masks = source_lanes(warp, instruction, 1);
    uint32_t last_members = 0;
    uint64_t result = 0;

    for (uint32_t rest = path->lanes; rest; rest &= rest - 1) {
        unsigned lane = first_lane(rest);
        uint32_t members = (masks[lane] & meeting->lanes) | 1U << lane;

        if (members != last_members || instruction->operation == OP_MATCH_ANY) {
            result = poll_members(instruction, meeting, lane, members);
            warp->block->steps +=
                STEPS_PER_LANE * (instruction->operation >= OP_ADD ? count_lanes(members) : 4);
        }
        last_members = members;

        lane_write(warp, instruction->operands, lane, result);
        if (instruction->destination_count == 2)
            lane_write(warp, &instruction->operands[1], lane, result != 0);
    }
}

static void exchange(struct warp *warp, struct meeting *meeting)
{
    bool is_shuffle = instruction_is_shuffle(meeting->paths[0].next);

    memset(meeting->offers, 0, sizeof meeting->offers);
    meeting->votes = 0;
    meeting->has_marks = false;
    for (uint32_t i = 0; i < meeting->path_count; i++) {
        offer(warp, &meeting->paths[i], meeting);
        if (is_shuffle && warp->frame->has_marks)
            offer_marks(warp, &meeting->paths[i], meeting);
    }

    warp->block->steps += STEPS_PER_MEETING + STEPS_PER_LANE * count_lanes(meeting->lanes);
    for (uint32_t i = 0; i < meeting->path_count; i++) {
        warp_enter(warp, meeting->paths[i].frame);
        if (is_shuffle)
            shuffle(warp, &meeting->paths[i], meeting);
        else
            poll(warp, &meeting->paths[i], meeting);
    }
}

static bool run_matrix(struct warp *warp, const struct path *path)
{
    warp_enter(warp, path->frame);
    if (path->lanes != ALL_LANES)
        return report(warp, path->next, first_lane(path->lanes), FAULT_BARRIER,
                      "reaches a tensor-core instruction with only %u of its warp's 32 threads. "
                      "Make the block's size a multiple of 32, and each condition around the "
                      "instruction the same for a whole warp.",
                      count_lanes(path->lanes));

    /* Which lane moves which element is the emulator's own choice, so it must not matter. */
    bool succeeded = matrix_run(warp, path->next);
    ordering_sync_warp(&warp->block->ordering, warp->index);
    return succeeded;
}

static uint32_t mask_of(const struct warp *warp, const struct path *path, unsigned lane)
{
    const struct operand *mask = &instruction_sources(path->next)[path->next->source_count - 1];
    const struct row *bank =
        mask->bank == BANK_CONSTANTS ? warp->banks[BANK_CONSTANTS] : path->frame->rows;

    return bank[mask->row].lanes[lane] | 1U << lane;
}

/* A lane is ordered only with those that its mask names. */
static void order_lanes(struct warp *warp, const struct meeting *meeting)
{
    struct ordering *ordering = &warp->block->ordering;
    uint32_t ordered = 0;

    for (const struct path *path = meeting->paths; path < meeting->paths + meeting->path_count;
         path++) {
        while (path->lanes & ~ordered) {
            uint32_t mask = path->next->family == FAMILY_MATRIX
                                ? ALL_LANES
                                : mask_of(warp, path, first_lane(path->lanes & ~ordered));

            if (!(warp->live & ~mask)) {
                ordering_sync_warp(ordering, warp->index);
                return;
            }
            ordering_sync_lanes(ordering, warp->index, mask);
            warp->block->steps += STEPS_PER_LANE * count_lanes(mask);
            ordered |= mask;
        }
    }
}

/* Carries the instruction out for the path, and for those that wait with lanes that it needs. */
static bool meet(struct warp *warp, struct path path, uint32_t needed)
{
    struct meeting meeting;
    bool succeeded = true;

    meeting.paths[0] = path;
    meeting.path_count = 1;
    meeting.lanes = path.lanes;
    for (uint32_t i = warp->path_count; i-- > 0;) {
        if (!(warp->paths[i].lanes & needed) || !can_meet(&path, &warp->paths[i]))
            continue;

        struct path other = warp_unpark(warp, i);
        meeting.lanes |= other.lanes;
        if (other.next == path.next && other.frame == path.frame)
            meeting.paths[0].lanes |= other.lanes;
        else
            meeting.paths[meeting.path_count++] = other;
    }

    order_lanes(warp, &meeting);
    if (path.next->family == FAMILY_MATRIX)
        succeeded = run_matrix(warp, &meeting.paths[0]);
    else if (path.next->operation != OP_WARP_SYNC)
        exchange(warp, &meeting);

    for (const struct path *met = meeting.paths; met < meeting.paths + meeting.path_count; met++)
        warp_park(warp, (struct path){met->next + 1, met->frame, met->lanes});
    return succeeded;
}

static void check_masks(struct warp *warp, const struct path *path)
{
    const uint32_t *masks = source_lanes(warp, path->next, path->next->source_count - 1);
    uint32_t omitted = 0;

    for (unsigned lane = 0; lane < WARP_SIZE; lane++)
        omitted |= ~masks[lane] & 1U << lane;

    omitted &= path->lanes;
    if (omitted)
        report_note(warp, path->next, first_lane(omitted), NOTE_BARRIER,
                    "is lane %u of its warp, and calls a warp-wide instruction with the mask "
                    "0x%08x, which leaves that lane out. What a GPU then does is undefined. Name "
                    "every lane that makes the call, as with 0xffffffff for a whole warp.",
                    first_lane(omitted), masks[first_lane(omitted)]);
}

bool collective_arrive(struct warp *warp, struct path path)
{
    uint32_t needed = lanes_needed(warp, &path);
    uint32_t present = path.lanes;

    if (path.next->family != FAMILY_MATRIX)
        check_masks(warp, &path);

    /* Those that wait may need yet other lanes. */
    for (uint32_t i = 0; i < warp->path_count; i++) {
        const struct path *other = &warp->paths[i];

        if ((other->lanes & needed) && can_meet(&path, other)) {
            present |= other->lanes;
            needed |= lanes_needed(warp, other);
        }
    }
    if ((needed & ~present) == 0)
        return meet(warp, path, needed);

    path.state = PATH_AT_COLLECTIVE;
    warp_park(warp, path);
    return true;
}

bool collective_release(struct warp *warp, uint32_t index)
{
    struct path path = warp_unpark(warp, index);
    uint32_t needed = lanes_needed(warp, &path);
    uint32_t held_up = 0;

    for (uint32_t i = 0; i < warp->path_count; i++)
        held_up |= can_meet(&path, &warp->paths[i]) ? 0 : warp->paths[i].lanes & needed;

    warp_enter(warp, path.frame);
    if (held_up && path.next->family != FAMILY_MATRIX)
        report_note(warp, path.next, first_lane(path.lanes), NOTE_BARRIER,
                    "waits at a warp-wide instruction for lane %u, which its mask names but which "
                    "waits somewhere else. On a GPU that can hang. Move the instruction out of the "
                    "condition, or name only the lanes that reach it.",
                    first_lane(held_up));
    return meet(warp, path, needed);
}
