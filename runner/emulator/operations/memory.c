#include "runner/emulator/operations/memory.h"

#include "runner/emulator/races/global.h"
#include "runner/emulator/races/shadow.h"

/* Far more than a block makes while one of its own warps works on towards the flag. */
#define IDLE_POLL_LIMIT (1 << 20)

const unsigned char *memory_load_lane(struct warp *warp, const struct instruction *instruction,
                                      const struct lane_access *access)
{
    const struct view *view = access->view;
    struct stale_values *stale = &warp->block->stale;

    memory_note(warp->block, view, access->offset, access->size, false);
    if (view->space == SPACE_SHARED)
        shadow_load_lane(warp, instruction, access);
    else if (view->space == SPACE_GLOBAL)
        global_load_lane(warp, instruction, access);

    if (!stale->lanes)
        return view->host + access->offset + (size_t)access->lane * view->lane_stride;
    stale->lanes = 0;
    return stale->bytes[access->lane];
}

const unsigned char *memory_load(struct warp *warp, const struct instruction *instruction,
                                 unsigned lane, uint64_t address, struct access access)
{
    struct view view = memory_view(warp, instruction, access.space, address);

    if (!view_allows(&view, address, access)) {
        memory_report(warp, instruction, lane, address, access);
        return NULL;
    }
    return memory_load_lane(warp, instruction,
                            &(struct lane_access){&view, address - view.base, access.size, lane});
}

bool memory_store(struct warp *warp, const struct instruction *instruction, unsigned lane,
                  uint64_t address, struct access access, uint64_t value)
{
    struct view view = memory_view(warp, instruction, access.space, address);
    struct lane_access store = {&view, address - view.base, access.size, lane};

    if (!view_allows(&view, address, access))
        return memory_report(warp, instruction, lane, address, access);

    memory_note(warp->block, &view, store.offset, store.size, true);
    if (view.space == SPACE_SHARED)
        shadow_store_lane(warp, instruction, &store, value);
    else if (view.space == SPACE_LOCAL)
        *local_origin(warp, store.offset, lane) = 0;
    else if (!global_store_lane(warp, instruction, &store, value))
        return false;

    if (!view_is_shadowed(warp->block, &view))
        bytes_store(view.host + store.offset + (size_t)lane * view.lane_stride, store.size, value);
    return true;
}

bool memory_poll(struct warp *warp, const struct instruction *instruction, unsigned lane,
                 uint64_t address)
{
    struct block *block = warp->block;

    if (!(instruction->fate & FATE_TESTED))
        return true;

    block->idle_polls = address == warp->polled_address ? block->idle_polls + 1 : 0;
    warp->polled_address = address;
    if (block->idle_polls < IDLE_POLL_LIMIT || block->turn + 1 == block->launch->block_count)
        return true;
    return report(warp, instruction, lane, FAULT_UNSUPPORTED,
                  "waits for a change in global memory that no earlier block has made. The "
                  "emulator runs blocks one after another, so it cannot run a kernel that waits "
                  "for a later block, as a barrier across the grid does: use a second launch, or "
                  "run on a GPU. Otherwise, look for a flag that nothing sets.");
}

void traffic_profile_lanes(struct warp *warp, const struct instruction *instruction,
                           const struct lane_addresses *addresses, uint32_t size)
{
    uint64_t highest = 0;
    uint32_t sectors = 0;
    uint32_t bytes = 0;

    for (uint32_t i = 0; i < addresses->count; i++) {
        uint64_t address = addresses->list[i];
        bool is_new = address > highest;
        bool is_new_sector = address / SECTOR_BYTES > highest / SECTOR_BYTES;

        if (address < highest) {
            is_new = true;
            is_new_sector = true;
            for (uint32_t j = 0; j < i; j++) {
                is_new &= addresses->list[j] != address;
                is_new_sector &= addresses->list[j] / SECTOR_BYTES != address / SECTOR_BYTES;
            }
            warp->block->steps += i / 2;
        }

        highest = address > highest ? address : highest;
        sectors += is_new_sector;
        bytes += is_new ? size : 0;
    }
    site_count_sectors(&warp->block->sites[instruction->site], sectors, bytes);
}

/* `ideal` gains the passes that the distinct bytes would need with no conflict. */
static uint32_t count_passes(struct block *block, const uint32_t *offsets, uint32_t lanes,
                             uint32_t size, uint32_t *ideal)
{
    unsigned shift = size > 4 ? __builtin_ctz(size) : 2;
    uint32_t bank_mask = (LINE_BYTES >> shift) - 1;
    uint32_t words[WARP_SIZE][WARP_SIZE];
    uint8_t counts[WARP_SIZE] = {0};
    uint32_t passes = 0;
    uint32_t distinct = 0;

    for (uint32_t rest = lanes; rest; rest &= rest - 1) {
        uint32_t word = offsets[first_lane(rest)] >> shift;
        uint32_t bank = word & bank_mask;
        uint32_t seen = 0;

        while (seen < counts[bank] && words[bank][seen] != word)
            seen++;
        if (seen == counts[bank]) {
            words[bank][counts[bank]++] = word;
            distinct++;
        }
        if (passes < counts[bank])
            passes = counts[bank];
        block->steps += 2 + seen;
    }

    *ideal += (distinct + bank_mask) / (bank_mask + 1);
    return passes;
}

uint32_t traffic_shared_passes(struct warp *warp, const struct bank_access *access, uint32_t *ideal)
{
    uint32_t width = WARP_SIZE / access->groups;
    uint32_t passes = 0;

    for (uint32_t first = 0; first < WARP_SIZE; first += width) {
        uint32_t active = access->active & ALL_LANES >> (WARP_SIZE - width) << first;
        uint32_t lanes = active & ~access->repeating;

        passes += count_passes(warp->block, access->offsets, lanes | (active & -active),
                               access->size, ideal);
    }
    return passes;
}

void traffic_count_banks(struct warp *warp, const struct instruction *instruction,
                         const struct bank_access *access)
{
    struct site *site = &warp->block->sites[instruction->site];
    uint32_t ideal = 0;
    uint32_t passes = traffic_shared_passes(warp, access, &ideal);

    site->shared_passes += passes;
    site->bank_conflicts += passes - ideal;
    warp->time.parts[instruction->part].cycles += CONFLICT_CYCLES * (uint64_t)(passes - ideal);
    warp->time.cycles += CONFLICT_CYCLES * (uint64_t)(passes - ideal);
}
