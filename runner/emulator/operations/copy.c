#include "runner/emulator/operations/copy.h"

#include "base/memory.h"
#include "runner/emulator/operations/memory.h"
#include "runner/emulator/races/shadow.h"

/* Beyond this many instructions' copies, a warp's all end, as they may at any time. */
#define PENDING_LIMIT 256

#define STEPS_PER_PENDING_COPY 8

static uint32_t bytes_to_read(const struct warp *warp, const struct instruction *instruction,
                              unsigned lane, uint32_t size)
{
    if (instruction->source_count < 4)
        return size;

    const struct operand *limit = &instruction_sources(instruction)[3];
    uint64_t value = lane_read(warp, limit, lane);
    if (limit->type == TYPE_PRED)
        return value ? 0 : size;
    return value < size ? value : size;
}

/* `sources` gains the lane's global address, if it reads any. */
static bool read_source(struct warp *warp, const struct instruction *instruction, unsigned lane,
                        struct pending_copy *copy, struct lane_addresses *sources)
{
    uint32_t count = bytes_to_read(warp, instruction, lane, copy->size);
    uint64_t address =
        lane_read(warp, &instruction_sources(instruction)[1], lane) + instruction->source_offset;

    memset(copy->values[lane], 0, sizeof copy->values[lane]);
    if (count == 0)
        return true;

    /* A short copy is aligned like a whole one, but only what it reads must be there. */
    struct view view = memory_view(warp, instruction, SPACE_GLOBAL, address);
    if (address % copy->size != 0 || count > view.size || address - view.base > view.size - count)
        return memory_report(warp, instruction, lane, address,
                             (struct access){SPACE_GLOBAL, copy->size});

    struct lane_access access = {&view, address - view.base, count, lane};
    memcpy(copy->values[lane], memory_load_lane(warp, instruction, &access), count);

    struct site *site = &warp->block->sites[instruction->site];
    site_note_region(site, view.region);
    site->passes += traffic_touch(warp, site, address, count, false);
    sources->list[sources->count++] = address;
    return true;
}

bool copy_begin(struct warp *warp, const struct instruction *instruction, uint32_t lanes)
{
    struct pending_copies *copies = &warp->copies;
    uint32_t size = lane_read(warp, &instruction_sources(instruction)[2], first_lane(lanes));
    struct lane_addresses sources = {0};

    if (!copies->list)
        copies->list = xcalloc(PENDING_LIMIT, sizeof *copies->list);
    if (copies->count == PENDING_LIMIT)
        copy_end_all(warp, ALL_LANES);

    struct pending_copy *copy = &copies->list[copies->count++];
    copy->lanes = 0;
    copy->size = size;
    copy->line = warp_line(warp, instruction);

    for (uint32_t rest = lanes; rest; rest &= rest - 1) {
        unsigned lane = first_lane(rest);
        uint32_t offset = memory_address(warp, instruction, lane);

        if (!memory_resolve(warp, instruction, lane, offset,
                            (struct access){SPACE_SHARED, size, .writes = true}) ||
            !read_source(warp, instruction, lane, copy, &sources))
            return false;

        copy->lanes |= 1U << lane;
        copy->offsets[lane] = offset;
        copy->groups[lane] = copies->committed[lane];
        shadow_begin_copy(warp, copy->line, &(struct lane_access){NULL, offset, size, lane},
                          copy->values[lane]);
    }
    traffic_profile_lanes(warp, instruction, &sources, size);
    warp->block->sites[instruction->site].shared_passes += size / 4;
    return true;
}

void copy_commit(struct warp *warp, uint32_t lanes)
{
    for (unsigned lane = 0; lane < WARP_SIZE; lane++)
        warp->copies.committed[lane] += lanes >> lane & 1;
}

/* Ends the lanes' copies that at least `commits` commits have come after. */
static void end_copies(struct warp *warp, uint32_t lanes, uint64_t commits)
{
    struct pending_copies *copies = &warp->copies;
    uint32_t left = 0;

    warp->block->steps += STEPS_PER_PENDING_COPY * copies->count;
    for (struct pending_copy *copy = copies->list; copy < copies->list + copies->count; copy++) {
        for (uint32_t rest = copy->lanes & lanes; rest; rest &= rest - 1) {
            unsigned lane = first_lane(rest);

            if (copies->committed[lane] - copy->groups[lane] < commits)
                continue;
            shadow_end_copy(warp, copy->line,
                            &(struct lane_access){NULL, copy->offsets[lane], copy->size, lane},
                            copy->values[lane]);
            copy->lanes &= ~(1U << lane);
        }

        if (copy->lanes && copy != &copies->list[left++])
            copies->list[left - 1] = *copy;
    }
    copies->count = left;
}

void copy_wait(struct warp *warp, uint32_t lanes, uint32_t kept)
{
    if (warp->copies.count > 0)
        end_copies(warp, lanes, kept + 1ULL);
}

void copy_end_all(struct warp *warp, uint32_t lanes)
{
    if (warp->copies.count > 0)
        end_copies(warp, lanes, 0);
}
