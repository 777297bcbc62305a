/* Finding and checking the memory behind an address, in any state space. */
#pragma once

#include "base/text.h"
#include "runner/core/fill_kind.h"
#include "runner/emulator/explain/arrays.h"
#include "runner/emulator/machine/machine.h"

struct access {
    enum space space;
    uint32_t size; /* a power of two, to which the address must be aligned */
    bool writes;
};

/* Shared, local and parameter addresses are 32 bits wide, whatever register holds them. */
static inline bool space_is_narrow(enum space space)
{
    return space >= SPACE_SHARED;
}

/* What the instruction adds to its address register. */
static inline uint64_t memory_displacement(const struct warp *warp,
                                           const struct instruction *instruction)
{
    return instruction->offset +
           (instruction->flags & FLAG_FRAME_RELATIVE ? warp->frame->local_base : 0);
}

/* One lane's address, from the instruction's first source. */
static inline uint64_t memory_address(const struct warp *warp,
                                      const struct instruction *instruction, unsigned lane)
{
    const struct operand *base = instruction_sources(instruction);
    const struct row *rows = operand_rows(warp, base);
    uint64_t high = base->is_wide ? rows[1].lanes[lane] : 0;
    uint64_t address = (high << 32 | rows[0].lanes[lane]) + memory_displacement(warp, instruction);

    return space_is_narrow(instruction->space) ? (uint32_t)address : address;
}

/* Points the slot's view at the live region that holds the address, or makes it empty. */
void memory_view_region(struct block *block, uint64_t address, unsigned slot);

/* Names the bytes at a valid generic address, of shared or global memory, as the user would.
 * `array` is as in an instruction. */
void memory_describe(struct text *text, const struct launch *launch, uint64_t address,
                     uint32_t size, uint16_t array);

/* Finds the memory that the address lies in. If it lies in none, the view does not hold it. The
 * view is built in place, because copying one that was just written stalls the host. */
static inline void memory_find_view(struct warp *warp, const struct instruction *instruction,
                                    enum space space, uint64_t address, struct view *view)
{
    struct block *block = warp->block;
    const struct launch *launch = block->launch;
    uint64_t base = 0;

    if (space == SPACE_GENERIC) {
        space = space_of_address(address);
        base = space_window(space);
    }

    if (space == SPACE_SHARED) {
        *view = (struct view){base,  block->shared, launch->shared_bytes, 0,
                              space, true,          launch->garbage};
    } else if (space == SPACE_LOCAL) {
        *view = (struct view){base,  warp->local, warp->frame->local_end, warp->local_stride,
                              space, true};
    } else if (space == SPACE_PARAM) {
        *view = (struct view){base, (unsigned char *)launch->parameters,
                              launch->program->info.parameter_bytes, .space = space};
    } else {
        /* An instruction mostly stays with one region. */
        const struct view *cached = &block->views[instruction->view_slot];

        if (address - cached->base >= cached->size)
            memory_view_region(block, address, instruction->view_slot);
        block->used_views |= 1ULL << instruction->view_slot;
        *view = *cached;
    }
}

static inline struct view memory_view(struct warp *warp, const struct instruction *instruction,
                                      enum space space, uint64_t address)
{
    struct view view;

    memory_find_view(warp, instruction, space, address, &view);
    return view;
}

static inline bool view_allows(const struct view *view, uint64_t address, struct access access)
{
    return access.size <= view->size && address - view->base <= view->size - access.size &&
           (address & (access.size - 1)) == 0 && (view->is_writable || !access.writes);
}

/* faults.c: explains why an access is not allowed, and gives false. */
bool memory_report(struct warp *warp, const struct instruction *instruction, unsigned lane,
                   uint64_t address, struct access access);

/* Whether a store to the view is carried out by its check for races. */
static inline bool view_is_shadowed(const struct block *block, const struct view *view)
{
    return view->space == SPACE_SHARED || (view->space == SPACE_GLOBAL && block->launch->global);
}

/* Comes before every access to global memory. */
static inline void memory_note(struct block *block, const struct view *view, uint32_t offset,
                               uint32_t size, bool writes)
{
    if (block->journal && view->space == SPACE_GLOBAL && view->is_writable)
        journal_note(block->journal, view->region, offset, size, writes);
}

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

/* Values of 1, 2, 4 or 8 bytes. Like the GPU, the host is little-endian. */
static inline uint64_t bytes_load(const unsigned char *bytes, uint32_t size)
{
    uint64_t wide = 0;
    uint32_t word = 0;

    if (size == 8)
        memcpy(&wide, bytes, 8);
    else if (size == 4)
        memcpy(&word, bytes, 4);
    else
        word = size == 2 ? bytes[0] | bytes[1] << 8 : bytes[0];
    return wide | word;
}

static inline void bytes_store(unsigned char *bytes, uint32_t size, uint64_t value)
{
    if (size == 8)
        memcpy(bytes, &value, 8);
    else if (size == 4)
        memcpy(bytes, &value, 4);
    else if (size == 2)
        memcpy(bytes, &value, 2);
    else
        bytes[0] = (unsigned char)value;
}
