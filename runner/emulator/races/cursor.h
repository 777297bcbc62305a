/* Holds one access against the history of one word of global memory. This is what the checks of
 * loads, stores and atomics have in common. */
#pragma once

#include "runner/emulator/races/global.h"
#include "runner/emulator/state/state.h"

/* Where in the history an instruction is at. */
struct cursor {
    struct block *block;
    struct history *history;
    uint32_t horizon;
    uint64_t address;
    uint64_t page_number;
    struct history_page *page; /* NULL if the history is full */
};

static inline struct cursor cursor_create(struct block *block)
{
    const struct launch *launch = block->launch;

    return (struct cursor){block, launch->global->history, launch->timeline->horizon};
}

/* Gives whether the address is on another page than the last. */
static inline bool cursor_seek(struct cursor *cursor, uint64_t address)
{
    cursor->address = address;
    if (address / HISTORY_PAGE_BYTES == cursor->page_number)
        return false;

    cursor->page_number = address / HISTORY_PAGE_BYTES;
    cursor->page = history_page(cursor->history, address);
    return true;
}

static inline const struct touch *cursor_find(const struct cursor *cursor, enum plane plane)
{
    return history_find(cursor->page, plane, cursor->address);
}

static inline void cursor_put(const struct cursor *cursor, enum plane plane, struct touch touch)
{
    struct touch *touches = history_change(cursor->history, cursor->page, plane);

    if (touches)
        touches[history_word(cursor->address)] = touch;
}

/* An access to the whole of a word by the warp's lane 0. */
static inline struct touch global_touch(const struct warp *warp,
                                        const struct instruction *instruction)
{
    const struct ordering *ordering = &warp->block->ordering;

    return (struct touch){
        warp->block->serial,          ordering_now(ordering, warp->index),
        warp_line(warp, instruction), 15,
        warp->index * WARP_SIZE,      traits_of(instruction) | ordering->locks[warp->index].traits};
}

/* How an earlier access to the word stands to one that the block makes now. */
enum relation cursor_relate(const struct cursor *cursor, const struct touch *now,
                            const struct touch *earlier);

/* The slow part of cursor_check. */
bool cursor_check_closely(const struct cursor *cursor, const struct touch *now,
                          const struct touch *earlier);

/* For the two planes of reads, or the two of updates. */
void cursor_remember(const struct cursor *cursor, const struct touch *now, enum plane plane);

/* Follows whoever gave the word its value, as far as that was handed on. */
void cursor_acquire(const struct cursor *cursor, const struct touch *now);

/* Whether the variation lets an access act as if it had come before an earlier one that it races
 * with. A card keeps a lock's holders in order even with no fence after taking it, and a transfer
 * keeps no earlier values. */
bool cursor_may_overtake(const struct cursor *cursor, struct touch now,
                         const struct touch *earlier);

/* For stale reads: these bytes are about to be changed. */
void cursor_keep_previous(const struct cursor *cursor, const void *bytes, uint32_t size);

/* Gives whether it races with the last store. */
bool cursor_check_write(const struct cursor *cursor, const struct touch *now);

void cursor_forget_updates(const struct cursor *cursor);

/* Makes the touch of a write, which hands on all that a fence has come after. False if the block
 * must stop because others are running too. */
bool global_begin_write(struct warp *warp, const struct instruction *instruction,
                        const struct view *view, struct touch *touch);

/* Warns if the access conflicts with the plane's, and gives whether their order matters. */
static inline bool cursor_check(const struct cursor *cursor, const struct touch *now,
                                enum plane plane)
{
    const struct touch *earlier = cursor_find(cursor, plane);

    return earlier->serial >= cursor->horizon && cursor_check_closely(cursor, now, earlier);
}

/* A store forgets the updates before it, so an update that is there is the later of the two. */
static inline enum plane cursor_last_change(const struct cursor *cursor)
{
    return cursor_find(cursor, PLANE_UPDATE)->serial ? PLANE_UPDATE : PLANE_WRITE;
}
