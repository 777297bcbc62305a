/* Loads and stores that are checked, and counted for the timing model. */
#pragma once

#include "runner/emulator/explain/faults.h"

/* The bytes for one lane's access, or NULL after a fault. It is not checked for races. */
static inline unsigned char *memory_resolve(struct warp *warp,
                                            const struct instruction *instruction, unsigned lane,
                                            uint64_t address, struct access access)
{
    struct view view = memory_view(warp, instruction, access.space, address);

    if (!view_allows(&view, address, access)) {
        memory_report(warp, instruction, lane, address, access);
        return NULL;
    }

    uint32_t offset = address - view.base;
    memory_note(warp->block, &view, offset, access.size, access.writes);
    return view.host + offset + (size_t)lane * view.lane_stride;
}

/* The same with that check. The bytes of a load last until the lane's next one. A store gives false
 * after a fault, or if the block must stop because others are running too. */
const unsigned char *memory_load(struct warp *warp, const struct instruction *instruction,
                                 unsigned lane, uint64_t address, struct access access);
bool memory_store(struct warp *warp, const struct instruction *instruction, unsigned lane,
                  uint64_t address, struct access access, uint64_t value);

/* As memory_load, for an access that is known to be allowed. */
const unsigned char *memory_load_lane(struct warp *warp, const struct instruction *instruction,
                                      const struct lane_access *access);

/* Comes before a load or an atomic of global memory. False, after a fault, if the block can only be
 * waiting for a later one. */
bool memory_poll(struct warp *warp, const struct instruction *instruction, unsigned lane,
                 uint64_t address);

/* For the model: the touches of one warp-wide access follow one traffic_begin_request. */
static inline void traffic_begin_request(struct warp *warp, const struct instruction *instruction)
{
    warp->block->traffic.request++;
    if (instruction->round == 0 || instruction->round == warp->loads.number)
        return;

    load_round_end(&warp->loads, &warp->time);
    warp->loads = (struct load_round){instruction->round, instruction->part,
                                      .first_request = warp->block->traffic.request};
    warp->time.parts[instruction->part].rounds++;
}

/* Gives whether the line is new to this request. */
static inline bool traffic_touch_line(struct warp *warp, struct site *site, uint64_t number,
                                      uint32_t sectors, bool writes)
{
    struct traffic *traffic = &warp->block->traffic;
    struct cache_line *line = &traffic->cache[traffic_hash(number, CACHE_LINE_BITS)];
    uint64_t earlier = line->request;

    if (line->tag != (uint32_t)number || earlier < traffic->first_block_request) {
        *line = (struct cache_line){.tag = (uint32_t)number};
        earlier = 0;
    }
    line->request = traffic->request;

    /* Writes go through to L2. */
    uint32_t moved = writes ? sectors : sectors & ~line->sectors;
    bool is_new = earlier != traffic->request;
    if (moved == 0)
        return is_new;

    line->sectors |= sectors;
    site->l2_sectors += (moved & 1) + (moved >> 1 & 1) + (moved >> 2 & 1) + (moved >> 3);
    site->l2_requests += is_new;
    if (!writes)
        load_round_miss(&warp->loads, is_new ? earlier : 0, traffic->request);
    return is_new;
}

/* Gives how many lines are new to this request. */
static inline uint32_t traffic_touch(struct warp *warp, struct site *site, uint64_t address,
                                     uint32_t size, bool writes)
{
    uint64_t last = address + size - 1;
    uint32_t sectors = 15U << (address % LINE_BYTES / SECTOR_BYTES) & 15;
    uint32_t lines = 0;

    for (uint64_t number = address / LINE_BYTES; number < last / LINE_BYTES; number++) {
        lines += traffic_touch_line(warp, site, number, sectors, writes);
        sectors = 15;
    }
    sectors &= (2U << (last % LINE_BYTES / SECTOR_BYTES)) - 1;
    return lines + traffic_touch_line(warp, site, last / LINE_BYTES, sectors, writes);
}

/* Where the lanes of a warp went in global memory, in an instruction that takes them in turn. */
struct lane_addresses {
    uint64_t list[WARP_SIZE];
    uint32_t count;
};

/* Adds accesses of `size` bytes, each within a sector, to the instruction's profile. */
void traffic_profile_lanes(struct warp *warp, const struct instruction *instruction,
                           const struct lane_addresses *addresses, uint32_t size);

/* A warp's access to shared memory. Its lanes are served in groups of neighbours. */
struct bank_access {
    const uint32_t *offsets;
    uint32_t active; /* lanes */
    uint32_t
        repeating; /* lanes that are known to go where an earlier active one of their group does */
    uint32_t size;
    uint32_t groups;
};

/* `ideal` gains the passes that it would take with no conflict. */
uint32_t traffic_shared_passes(struct warp *warp, const struct bank_access *access,
                               uint32_t *ideal);

/* Adds the passes to the instruction's counts. */
void traffic_count_banks(struct warp *warp, const struct instruction *instruction,
                         const struct bank_access *access);
