/* Loads and stores. */
#include "runner/emulator/races/global.h"

#include "runner/emulator/races/cursor.h"
#include "runner/emulator/races/race.h"
#include "runner/emulator/state/view.h"

static void read_word(const struct cursor *cursor, const struct touch *now,
                      const struct lane_access *access, uint32_t skip)
{
    enum plane last = cursor_last_change(cursor);
    bool is_stale = cursor_check(cursor, now, last);

    if (last == PLANE_UPDATE) {
        cursor_check(cursor, now, PLANE_OTHER_UPDATE);
        cursor_check(cursor, now, PLANE_WRITE);
    }
    cursor_remember(cursor, now, PLANE_READ);

    if (!is_stale || !cursor_may_overtake(cursor, *now, cursor_find(cursor, last)))
        return;

    const unsigned char *previous = history_change(cursor->history, cursor->page, PLANE_PREVIOUS);
    if (previous)
        stale_values_add(&cursor->block->stale, access, skip, cursor_find(cursor, last)->bytes,
                         previous + 4 * history_word(cursor->address));
}

static inline void read_lane(struct cursor *cursor, struct touch touch,
                             const struct lane_access *access, bool acquires)
{
    uint64_t address = access->view->base + access->offset;

    /* The history changes, so no other core may use these words. */
    memory_note(cursor->block, access->view, access->offset, access->size, true);

    for (uint32_t skip = 0; skip < access->size; skip += 4) {
        struct touch now = touch_by(touch, access->lane, address, access->size - skip);

        cursor_seek(cursor, address + skip);
        if (acquires)
            cursor_acquire(cursor, &now);
        read_word(cursor, &now, access, skip);
    }
}

void global_remember_look(struct warp *warp, const struct instruction *instruction,
                          const struct lane_access *access)
{
    struct cursor cursor = cursor_create(warp->block);

    read_lane(&cursor, global_touch(warp, instruction), access, false);
}

static bool is_watched(const struct block *block, const struct instruction *instruction,
                       const struct view *view)
{
    const struct global_shadow *shadow = block->launch->global;

    return shadow && view->is_writable &&
           (block->turn == 0 || shadow->watches_all || shadow->watched_regions[view->region] ||
            instruction->flags & FLAG_POLLS);
}

void global_load(struct warp *warp, const struct instruction *instruction,
                 const struct accesses *accesses)
{
    if (!is_watched(warp->block, instruction, accesses->view))
        return;

    struct cursor cursor = cursor_create(warp->block);
    struct touch touch = global_touch(warp, instruction);
    struct lane_access access = {accesses->view, UINT32_MAX, accesses->size};
    bool acquires = instruction_acquires(instruction);
    bool takes_all = warp->block->launch->variation == VARIATION_STALE_READS;
    unsigned repeats = 0;

    /* Of lanes that read the same word, two are enough to race with any write. */
    for (uint32_t rest = accesses->lanes; rest; rest &= rest - 1) {
        access.lane = first_lane(rest);
        repeats = accesses->offsets[access.lane] == access.offset ? repeats + 1 : 0;
        access.offset = accesses->offsets[access.lane];
        if (repeats < 2 || takes_all)
            read_lane(&cursor, touch, &access, acquires);
    }
}

void global_load_lane(struct warp *warp, const struct instruction *instruction,
                      const struct lane_access *access)
{
    if (is_watched(warp->block, instruction, access->view))
        global_remember_look(warp, instruction, access);
}

static struct touch echo(const struct cursor *cursor, struct touch now, const struct touch *last)
{
    struct block *block = cursor->block;
    enum relation relation = cursor_relate(cursor, &now, last);

    if (store_is_lost(&now, last, cursor_find(cursor, PLANE_READ), relation))
        race_warn(block->launch,
                  &(struct race){cursor->address, now, *last, relation, CONFLICT_COLLISION},
                  block->turn, &block->warnings);
    return touch_echo(now, last, relation);
}

/* A store's way through the history. Most pages have only ever been written. */
struct writer {
    struct cursor cursor;
    struct touch *writes; /* the page's plane; NULL if the history is full */
    bool is_plain;        /* nothing but an earlier write can matter on this page */
};

static void turn_page(struct writer *writer)
{
    const struct cursor *cursor = &writer->cursor;

    writer->writes = history_change(cursor->history, cursor->page, PLANE_WRITE);
    writer->is_plain = writer->writes && !cursor->page->planes[PLANE_READ] &&
                       !cursor->page->planes[PLANE_UPDATE] &&
                       cursor->block->launch->variation != VARIATION_STALE_READS;
}

/* Writes up to a word. The value is stored at once, so that the next lane is compared with it. */
static inline void write_word(struct writer *writer, struct touch touch,
                              const struct lane_access *access, uint32_t value)
{
    const struct cursor *cursor = &writer->cursor;
    uint64_t address = access->view->base + access->offset;
    unsigned char *bytes = access->view->host + access->offset;
    uint32_t old = bytes_load(bytes, access->size);

    bytes_store(bytes, access->size, value);
    if (cursor_seek(&writer->cursor, address))
        turn_page(writer);
    if (!writer->writes)
        return;

    struct touch *last = &writer->writes[history_word(address)];
    touch = touch_by(touch, access->lane, address, access->size);
    if (old == bytes_load(bytes, access->size))
        touch.traits |= TRAIT_REDUNDANT;

    if (writer->is_plain && last->serial < cursor->horizon) {
        *last = touch;
        return;
    }

    struct touch now = touch;

    if (cursor_check_write(cursor, &now) && !(now.bytes & ~last->bytes) &&
        cursor_may_overtake(cursor, now, last)) {
        bytes_store(bytes, access->size, old);
        return;
    }

    cursor_forget_updates(cursor);
    if (now.traits & TRAIT_REDUNDANT)
        now = echo(cursor, now, last);
    else if (cursor->block->launch->variation == VARIATION_STALE_READS)
        cursor_keep_previous(cursor, &old, access->size);
    *last = touch_merge(now, last);
}

bool global_store(struct warp *warp, const struct instruction *instruction,
                  const struct accesses *accesses)
{
    uint32_t element_size = type_bytes(instruction->type);
    uint32_t size = element_size < 4 ? element_size : 4;
    struct touch touch;

    if (!warp->block->launch->global)
        return true;
    if (!global_begin_write(warp, instruction, accesses->view, &touch))
        return false;

    struct writer writer = {cursor_create(warp->block)};
    for (uint32_t skip = 0; skip < accesses->size; skip += size) {
        const struct operand *element = &instruction->operands[1 + skip / element_size];
        const struct row *values = operand_rows(warp, element) + skip % element_size / 4;

        for (uint32_t rest = accesses->lanes; rest; rest &= rest - 1) {
            unsigned lane = first_lane(rest);
            uint32_t offset = accesses->offsets[lane] + skip;

            if (size == 4)
                write_word(&writer, touch, &(struct lane_access){accesses->view, offset, 4, lane},
                           values->lanes[lane]);
            else
                write_word(&writer, touch,
                           &(struct lane_access){accesses->view, offset, size, lane},
                           values->lanes[lane]);
        }
    }
    return true;
}

bool global_store_lane(struct warp *warp, const struct instruction *instruction,
                       const struct lane_access *access, uint64_t value)
{
    struct lane_access part = *access;
    struct touch touch;

    if (!warp->block->launch->global)
        return true;
    if (!global_begin_write(warp, instruction, access->view, &touch))
        return false;

    struct writer writer = {cursor_create(warp->block)};
    part.size = access->size < 4 ? access->size : 4;
    for (; part.offset < access->offset + access->size; part.offset += 4, value >>= 32)
        write_word(&writer, touch, &part, (uint32_t)value);
    return true;
}
