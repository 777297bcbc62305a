#include "runner/emulator/explain/unset.h"

#include "runner/emulator/explain/marks.h"
#include "runner/emulator/state/view.h"

#define STEPS_PER_LANE 3

/* A part of a word is judged by the whole word, which is less likely to match by chance. */
static bool is_unwritten(const struct block *block, const struct view *view, uint32_t offset,
                         uint32_t size)
{
    uint32_t start = offset / 4 * 4;

    if (view->unset_word == 0 || start + 4 > view->size)
        return false;

    for (uint32_t at = start; at < offset + size; at += 4) {
        if (bytes_load(view->host + at, 4) != view->unset_word)
            return false;
    }
    return view->space != SPACE_SHARED || !shadow_find_write(&block->shadow, offset);
}

static struct origin origin_of(const struct warp *warp, const struct instruction *instruction,
                               const struct lane_access *access)
{
    const struct view *view = access->view;

    return (struct origin){
        .address = (view->space == SPACE_SHARED ? WINDOW_SHARED : view->base) + access->offset,
        .line = warp_line(warp, instruction),
        .thread = warp->index * WARP_SIZE + access->lane,
        .size = access->size,
        .kind = ORIGIN_MEMORY,
    };
}

static uint16_t origin_of_load(struct warp *warp, const struct instruction *instruction,
                               const struct lane_access *access)
{
    struct block *block = warp->block;
    bool is_shared = access->view->space == SPACE_SHARED;
    bool is_overrun = is_shared && array_is_overrun(block->launch->program, instruction,
                                                    access->offset, access->size);
    const struct word_write *write =
        is_shared ? shadow_find_write(&block->shadow, access->offset) : NULL;

    if (!is_overrun && write)
        return write->origin;
    if (!is_overrun && !is_unwritten(block, access->view, access->offset, access->size))
        return 0;

    struct origin origin = origin_of(warp, instruction, access);
    if (is_overrun) {
        origin.kind = ORIGIN_OVERRUN;
        origin.array = instruction->array;
    }
    return origins_add(&block->origins, origin);
}

void unset_check_load(struct warp *warp, const struct instruction *instruction,
                      const struct operand *destination, const struct accesses *accesses,
                      uint32_t skip)
{
    warp->block->steps += STEPS_PER_LANE * count_lanes(accesses->lanes);
    for (uint32_t rest = accesses->lanes; rest; rest &= rest - 1) {
        unsigned lane = first_lane(rest);
        struct lane_access access = {accesses->view, accesses->offsets[lane] + skip,
                                     type_bytes(instruction->type), lane};
        uint16_t origin = origin_of_load(warp, instruction, &access);

        if (origin != 0)
            marks_set(warp, destination, lane, origin);
    }
}

void unset_follow_local(struct warp *warp, const struct instruction *instruction,
                        const struct operand *operand, const struct accesses *accesses,
                        uint32_t skip)
{
    bool writes = instruction->operation == OP_STORE;
    uint32_t size = type_bytes(instruction->type);
    uint32_t marked = writes ? marks_lanes(warp, operand) : 0;

    for (uint32_t rest = accesses->lanes; rest; rest &= rest - 1) {
        unsigned lane = first_lane(rest);
        uint16_t *origin =
            local_origin(warp, accesses->offsets[lane] - lane * warp->local_stride + skip, lane);

        if (!writes && *origin == LOCAL_UNSET)
            marks_set(warp, operand, lane,
                      origins_share(&warp->block->origins,
                                    (struct origin){.line = warp_line(warp, instruction),
                                                    .kind = ORIGIN_LOCAL}));
        else if (!writes && *origin != 0)
            marks_set(warp, operand, lane, *origin);

        /* A word of which any part is sound counts as sound. */
        if (writes && !(marked >> lane & 1))
            *origin = 0;
        else if (writes && size >= 4)
            *origin = marks_origin(warp, operand, lane);
        if (writes && size == 8)
            origin[WARP_SIZE] = *origin;
    }
}

void unset_check_atomic(struct warp *warp, const struct instruction *instruction,
                        const struct lane_access *access)
{
    if (instruction->operation == OP_EXCHANGE ||
        !is_unwritten(warp->block, access->view, access->offset, access->size))
        return;

    struct origin origin = origin_of(warp, instruction, access);
    origins_warn(warp->block, &origin, &(struct use){USE_ATOMIC});
}
