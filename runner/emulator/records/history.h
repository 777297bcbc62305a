/* What a call has done to each word of global memory.
 *
 * It is kept by the page, in planes that are only allocated once they are needed: a buffer that is
 * just written takes one plane, of four times its size. Cores may change different words at once,
 * and what they did in a batch can be taken back. */
#pragma once

#include "runner/emulator/records/touch.h"

#include <stdatomic.h>

#define HISTORY_PAGE_BYTES 4096
#define HISTORY_PAGE_WORDS (HISTORY_PAGE_BYTES / 4)
#define HISTORY_LIMIT ((size_t)1 << 30)

enum plane {
    PLANE_WRITE,
    PLANE_READ,       /* the last */
    PLANE_OTHER_READ, /* the earlier one that is likeliest to race with a write to come */
    PLANE_UPDATE,     /* the same two for atomics */
    PLANE_OTHER_UPDATE,
    PLANE_PREVIOUS, /* not touches, but each byte as it was before its last change */
    PLANE_COUNT,
};

struct history_page {
    void *_Atomic planes[PLANE_COUNT];
    _Atomic uint32_t batches[PLANE_COUNT]; /* in which each was last made ready to change */
};

struct history;

struct history *history_create(void);
void history_destroy(struct history *history);
void history_clear(struct history *history);

/* Whether accesses have gone unrecorded for lack of room, since it was cleared. */
bool history_is_full(const struct history *history);

/* These two give NULL if the history is full. */
struct history_page *history_page(struct history *history, uint64_t address);
void *history_change(struct history *history, struct history_page *page, enum plane plane);

/* These two are for when no core is running. */
void history_begin_batch(struct history *history);
void history_end_batch(struct history *history, bool undoes);

static inline size_t history_word(uint64_t address)
{
    return address % HISTORY_PAGE_BYTES / 4;
}

/* The touch of the word at the address, in a page that may be NULL. */
static inline const struct touch *history_find(const struct history_page *page, enum plane plane,
                                               uint64_t address)
{
    static const struct touch none;
    const struct touch *touches =
        page ? atomic_load_explicit(&page->planes[plane], memory_order_acquire) : NULL;

    return touches ? &touches[history_word(address)] : &none;
}
