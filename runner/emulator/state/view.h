/* Finds the memory behind an address, in any state space. */
#pragma once

#include "runner/core/fill_kind.h"
#include "runner/emulator/program/arrays.h"
#include "runner/emulator/state/state.h"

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
