#include "runner/emulator/races/global.h"

#include "base/memory.h"
#include "runner/emulator/machine/memory.h"
#include "runner/emulator/races/race.h"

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
static inline bool seek(struct cursor *cursor, uint64_t address)
{
    cursor->address = address;
    if (address / HISTORY_PAGE_BYTES == cursor->page_number)
        return false;

    cursor->page_number = address / HISTORY_PAGE_BYTES;
    cursor->page = history_page(cursor->history, address);
    return true;
}

static inline const struct touch *find(const struct cursor *cursor, enum plane plane)
{
    return history_find(cursor->page, plane, cursor->address);
}

static inline void put(const struct cursor *cursor, enum plane plane, struct touch touch)
{
    struct touch *touches = history_change(cursor->history, cursor->page, plane);

    if (touches)
        touches[history_word(cursor->address)] = touch;
}

/* An access to the whole of a word by the warp's lane 0. */
static inline struct touch touch_now(const struct warp *warp, const struct instruction *instruction)
{
    const struct ordering *ordering = &warp->block->ordering;

    return (struct touch){
        warp->block->serial,          ordering_now(ordering, warp->index),
        warp_line(warp, instruction), 15,
        warp->index * WARP_SIZE,      traits_of(instruction) | ordering->locks[warp->index].traits};
}

/* A lock that either side took with no fence after it does not order them. It is known to be a
 * lock once it has changed hands. */
static bool lacks_fence(const struct ordering *ordering, const struct touch *now,
                        const struct touch *earlier, uint32_t unfenced)
{
    return now->traits & earlier->traits & TRAIT_LOCKED &&
           ordering->locks[now->thread / WARP_SIZE].has_changed_hands &&
           (now->traits | earlier->traits) & unfenced;
}

static enum relation relate(const struct cursor *cursor, const struct touch *now,
                            const struct touch *earlier)
{
    const struct launch *launch = cursor->block->launch;
    const struct ordering *ordering = &cursor->block->ordering;
    uint32_t warp = now->thread / WARP_SIZE;
    uint32_t other = earlier->thread / WARP_SIZE;

    if (earlier->serial < cursor->horizon)
        return RELATION_ORDERED;
    if (earlier->serial < launch->task->first_serial)
        return timeline_follows(launch->timeline, earlier->serial) ? RELATION_ORDERED
                                                                   : RELATION_OTHER_STREAM;

    if (earlier->serial == now->serial)
        return warp != other && earlier->time >= ordering->settled &&
                       lacks_fence(ordering, now, earlier, TRAIT_UNFENCED_IN_BLOCK)
                   ? RELATION_SAME_BLOCK
                   : relation_in_block(ordering, now, earlier);

    bool is_ordered = ordering_knows_serial(ordering, warp, earlier->serial) &&
                      !lacks_fence(ordering, now, earlier, TRAIT_UNFENCED_ON_DEVICE) &&
                      ordering_is_published(ordering, &launch->global->publications,
                                            earlier->serial, other, earlier->time);
    return is_ordered ? RELATION_ORDERED : RELATION_OTHER_BLOCK;
}

/* A block that has tested a flag or a counter follows the changes that it saw there, with or
 * without a fence. That is how the last block may set its counter back to zero. */
static bool has_observed(const struct cursor *cursor, const struct touch *now,
                         const struct touch *earlier)
{
    const struct touch *looks[] = {find(cursor, PLANE_UPDATE), find(cursor, PLANE_READ)};
    bool lacks_scope = now->traits & earlier->traits & TRAIT_ATOMIC &&
                       (now->traits | earlier->traits) & TRAIT_BLOCK_SCOPE;

    if (!(earlier->traits & TRAITS_STRONG) || lacks_scope)
        return false;

    for (size_t i = 0; i < COUNT_OF(looks); i++) {
        if (looks[i]->serial == now->serial && traits_poll(looks[i]->traits) &&
            relate(cursor, now, looks[i]) == RELATION_ORDERED)
            return true;
    }
    return false;
}

static bool check_closely(const struct cursor *cursor, const struct touch *now,
                          const struct touch *earlier)
{
    struct block *block = cursor->block;
    enum relation relation = relate(cursor, now, earlier);

    if (relation == RELATION_ORDERED)
        return false;

    enum conflict conflict = touches_conflict(now, earlier, relation);
    if (conflict == CONFLICT_NONE ||
        (relation != RELATION_OTHER_STREAM && has_observed(cursor, now, earlier)))
        return false;

    race_warn(block->launch,
              &(struct race){cursor->address, *now, *earlier, relation, conflict,
                             block->ordering.has_polled},
              block->turn, &block->warnings);
    return conflict >= CONFLICT_ORDER;
}

/* Gives whether the access races with the plane's. */
static inline bool check(const struct cursor *cursor, const struct touch *now, enum plane plane)
{
    const struct touch *earlier = find(cursor, plane);

    return earlier->serial >= cursor->horizon && check_closely(cursor, now, earlier);
}

/* For the two planes of reads, or the two of updates. */
static inline void remember(const struct cursor *cursor, const struct touch *now, enum plane plane)
{
    const struct touch *last = find(cursor, plane);

    if (last->serial >= cursor->horizon) {
        enum relation relation = relate(cursor, now, last);

        /* A test of the word still counts for the reads that follow it. */
        if (plane == PLANE_READ && relation == RELATION_ORDERED && last->serial == now->serial &&
            traits_poll(last->traits))
            return;
        if (relation != RELATION_ORDERED &&
            relation >= relate(cursor, now, find(cursor, plane + 1)))
            put(cursor, plane + 1, *last);
    }
    put(cursor, plane, *now);
}

/* A store forgets the updates before it, so an update that is there is the later of the two. */
static enum plane plane_of_last_change(const struct cursor *cursor)
{
    return find(cursor, PLANE_UPDATE)->serial ? PLANE_UPDATE : PLANE_WRITE;
}

/* Follows whoever gave the word its value, as far as that was handed on. */
static void acquire(const struct cursor *cursor, const struct touch *now)
{
    const struct touch *change = find(cursor, plane_of_last_change(cursor));
    struct ordering *ordering = &cursor->block->ordering;
    uint32_t warp = now->thread / WARP_SIZE;

    ordering->has_polled |= traits_poll(now->traits);
    if (change->serial < cursor->block->launch->task->first_serial)
        return;

    if (change->traits & TRAIT_SIGNALS && change->serial == now->serial)
        ordering_acquire(ordering, warp, CHANNEL_GLOBAL);
    if (change->traits & TRAIT_PUBLISHES && !(now->traits & TRAIT_BLOCK_SCOPE))
        ordering_acquire_serial(ordering, warp, change->serial);
}

/* Whether the variation lets an access act as if it had come before an earlier one that it races
 * with. A card keeps a lock's holders in order even with no fence after taking it, and a transfer
 * keeps no earlier values. */
static bool may_overtake(const struct cursor *cursor, struct touch now, const struct touch *earlier)
{
    const struct launch *launch = cursor->block->launch;

    now.traits &= ~TRAIT_LOCKED;
    return launch->variation == VARIATION_STALE_READS &&
           relate(cursor, &now, earlier) != RELATION_ORDERED &&
           timeline_find(launch->timeline, earlier->serial)->program;
}

static void read_word(const struct cursor *cursor, const struct touch *now,
                      const struct lane_access *access, uint32_t skip)
{
    enum plane last = plane_of_last_change(cursor);
    bool is_stale = check(cursor, now, last);

    if (last == PLANE_UPDATE) {
        check(cursor, now, PLANE_OTHER_UPDATE);
        check(cursor, now, PLANE_WRITE);
    }
    remember(cursor, now, PLANE_READ);

    if (!is_stale || !may_overtake(cursor, *now, find(cursor, last)))
        return;

    const unsigned char *previous = history_change(cursor->history, cursor->page, PLANE_PREVIOUS);
    if (previous)
        stale_values_add(&cursor->block->stale, access, skip, find(cursor, last)->bytes,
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

        seek(cursor, address + skip);
        if (acquires)
            acquire(cursor, &now);
        read_word(cursor, &now, access, skip);
    }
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
    struct touch touch = touch_now(warp, instruction);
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
    if (!is_watched(warp->block, instruction, access->view))
        return;

    struct cursor cursor = cursor_create(warp->block);
    read_lane(&cursor, touch_now(warp, instruction), access, false);
}

static bool watch(struct block *block, const struct view *view)
{
    struct global_shadow *shadow = block->launch->global;

    if (shadow->watches_all || shadow->watched_regions[view->region])
        return true;
    if (block->turn > 0 && !block_require_order(block))
        return false;

    shadow->has_missed_reads |= block->turn > 0;
    shadow->watched_regions[view->region] = true;
    return true;
}

/* Makes the touch of a write, which hands on all that a fence has come after. */
static bool begin_write(struct warp *warp, const struct instruction *instruction,
                        const struct view *view, struct touch *touch)
{
    struct block *block = warp->block;
    struct ordering *ordering = &block->ordering;

    if (!watch(block, view))
        return false;
    if (instruction->semantics & SEMANTICS_RELEASE)
        ordering_fence(ordering, warp->index, scope_of(instruction));

    *touch = touch_now(warp, instruction);
    touch->traits |= TRAIT_WRITES;
    if (ordering->has_fenced[SCOPE_BLOCK]) {
        ordering_signal(ordering, warp->index);
        touch->traits |= TRAIT_SIGNALS;
    }

    if (!ordering->has_fenced[SCOPE_DEVICE] || scope_of(instruction) != SCOPE_DEVICE)
        return true;
    if (!block_require_order(block))
        return false;

    ordering_publish(ordering, warp->index, block->serial, &block->launch->global->publications);
    touch->traits |= TRAIT_PUBLISHES;
    return true;
}

static void keep_previous(const struct cursor *cursor, const void *bytes, uint32_t size)
{
    unsigned char *previous = history_change(cursor->history, cursor->page, PLANE_PREVIOUS);

    if (previous)
        memcpy(previous + cursor->address % HISTORY_PAGE_BYTES, bytes, size);
}

/* Gives whether it races with the last store. */
static bool check_write(const struct cursor *cursor, const struct touch *now)
{
    struct lock *lock = &cursor->block->ordering.locks[now->thread / WARP_SIZE];

    if (lock->address == cursor->address)
        *lock = (struct lock){0};
    if (now->traits & TRAIT_REDUNDANT)
        return false;

    for (enum plane plane = PLANE_READ; plane <= PLANE_OTHER_UPDATE; plane++)
        check(cursor, now, plane);
    return check(cursor, now, PLANE_WRITE);
}

static void forget_updates(const struct cursor *cursor)
{
    for (enum plane plane = PLANE_UPDATE; plane <= PLANE_OTHER_UPDATE; plane++) {
        if (find(cursor, plane)->serial)
            put(cursor, plane, (struct touch){0});
    }
}

static struct touch echo(const struct cursor *cursor, struct touch now, const struct touch *last)
{
    struct block *block = cursor->block;
    enum relation relation = relate(cursor, &now, last);

    if (store_is_lost(&now, last, find(cursor, PLANE_READ), relation))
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
    if (seek(&writer->cursor, address))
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

    if (check_write(cursor, &now) && !(now.bytes & ~last->bytes) &&
        may_overtake(cursor, now, last)) {
        bytes_store(bytes, access->size, old);
        return;
    }

    forget_updates(cursor);
    if (now.traits & TRAIT_REDUNDANT)
        now = echo(cursor, now, last);
    else if (cursor->block->launch->variation == VARIATION_STALE_READS)
        keep_previous(cursor, &old, access->size);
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
    if (!begin_write(warp, instruction, accesses->view, &touch))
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
    if (!begin_write(warp, instruction, access->view, &touch))
        return false;

    struct writer writer = {cursor_create(warp->block)};
    part.size = access->size < 4 ? access->size : 4;
    for (; part.offset < access->offset + access->size; part.offset += 4, value >>= 32)
        write_word(&writer, touch, &part, (uint32_t)value);
    return true;
}

static bool takes_lock(const struct instruction *instruction, uint64_t old, uint64_t value)
{
    return (instruction->operation == OP_COMPARE_AND_SWAP ||
            instruction->operation == OP_EXCHANGE) &&
           instruction->fate & FATE_TESTED && !(instruction->semantics & SEMANTICS_ACQUIRE) &&
           old == 0 && value == 1;
}

/* Of overwrites that nothing orders, a stale read misses them all. */
static bool is_worth_keeping(const struct cursor *cursor, const struct touch *now,
                             const struct touch *change)
{
    return cursor->block->launch->variation == VARIATION_STALE_READS &&
           !(now->traits & TRAIT_REDUNDANT) &&
           !(now->traits & change->traits & TRAIT_OVERWRITES &&
             relate(cursor, now, change) != RELATION_ORDERED);
}

/* False if it is lost. */
static bool update_word(const struct cursor *cursor, const struct instruction *instruction,
                        struct touch now, const struct lane_access *access)
{
    const struct touch *change = find(cursor, plane_of_last_change(cursor));
    bool is_store = now.traits & TRAIT_BLIND && instruction->operation == OP_EXCHANGE;

    if (check_write(cursor, &now) && !is_store &&
        may_overtake(cursor, now, find(cursor, PLANE_WRITE)))
        return false;
    if (is_worth_keeping(cursor, &now, change))
        keep_previous(cursor, access->view->host + (cursor->address - access->view->base),
                      access->size < 4 ? access->size : 4);

    /* Whoever sees this value follows those who made the ones before it. */
    if (change->serial >= cursor->block->launch->task->first_serial)
        now.traits |= change->traits & (TRAIT_SIGNALS | TRAIT_PUBLISHES);

    if (is_store) {
        forget_updates(cursor);
        put(cursor, PLANE_WRITE, now);
    } else {
        remember(cursor, &now, PLANE_UPDATE);
    }
    return true;
}

/* For an atomic that has changed nothing, as in total = atomicAdd(&sum, 0). */
static bool only_fetches(const struct instruction *instruction)
{
    return instruction->fate == FATE_USED &&
           !(instruction->semantics & (SEMANTICS_ACQUIRE | SEMANTICS_RELEASE));
}

/* Even an atomic that has changed nothing may be the signal that a fence was for, or would have
 * wiped out a change that came before it. */
static bool may_tell(const struct block *block, const struct instruction *instruction)
{
    return traits_of_update(instruction) & TRAIT_BLIND ||
           instruction->semantics & SEMANTICS_RELEASE ||
           (block->ordering.has_fenced[SCOPE_BLOCK] && !only_fetches(instruction));
}

bool global_update(struct warp *warp, const struct instruction *instruction,
                   const struct lane_access *access, uint64_t old, uint64_t value)
{
    struct block *block = warp->block;
    uint64_t address = access->view->base + access->offset;

    if (!block->launch->global)
        return true;

    struct cursor cursor = cursor_create(block);
    struct touch touch =
        touch_by(touch_now(warp, instruction), access->lane, address, access->size);

    seek(&cursor, address);
    bool was_changed =
        find(&cursor, plane_of_last_change(&cursor))->serial >= block->launch->task->first_serial;
    if (instruction_acquires(instruction) && (old != value || !only_fetches(instruction)))
        acquire(&cursor, &touch);

    if ((old == value && !may_tell(block, instruction)) ||
        !begin_write(warp, instruction, access->view, &touch)) {
        read_lane(&cursor, touch_now(warp, instruction), access, false);
        block->stale.lanes = 0;
        return true;
    }

    touch.traits |= traits_of_update(instruction) | (old == value ? TRAIT_REDUNDANT : 0);
    for (uint32_t skip = 0; skip < access->size; skip += 4) {
        seek(&cursor, address + skip);
        if (!update_word(&cursor, instruction, touch_by(touch, access->lane, address, access->size),
                         access))
            return false;
    }

    if (takes_lock(instruction, old, value)) {
        block->ordering.locks[warp->index] = (struct lock){
            address, TRAIT_LOCKED | TRAIT_UNFENCED_IN_BLOCK | TRAIT_UNFENCED_ON_DEVICE,
            was_changed};
        block->ordering.is_used = true;
    }
    return true;
}
