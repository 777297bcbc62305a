#include "runner/emulator/races/cursor.h"

#include "base/memory.h"
#include "runner/emulator/races/race.h"

/* A lock that either side took with no fence after it does not order them. It is known to be a
 * lock once it has changed hands. */
static bool lacks_fence(const struct ordering *ordering, const struct touch *now,
                        const struct touch *earlier, uint32_t unfenced)
{
    return now->traits & earlier->traits & TRAIT_LOCKED &&
           ordering->locks[now->thread / WARP_SIZE].has_changed_hands &&
           (now->traits | earlier->traits) & unfenced;
}

enum relation cursor_relate(const struct cursor *cursor, const struct touch *now,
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
    const struct touch *looks[] = {cursor_find(cursor, PLANE_UPDATE),
                                   cursor_find(cursor, PLANE_READ)};
    bool lacks_scope = now->traits & earlier->traits & TRAIT_ATOMIC &&
                       (now->traits | earlier->traits) & TRAIT_BLOCK_SCOPE;

    if (!(earlier->traits & TRAITS_STRONG) || lacks_scope)
        return false;

    for (size_t i = 0; i < COUNT_OF(looks); i++) {
        if (looks[i]->serial == now->serial && traits_poll(looks[i]->traits) &&
            cursor_relate(cursor, now, looks[i]) == RELATION_ORDERED)
            return true;
    }
    return false;
}

bool cursor_check_closely(const struct cursor *cursor, const struct touch *now,
                          const struct touch *earlier)
{
    struct block *block = cursor->block;
    enum relation relation = cursor_relate(cursor, now, earlier);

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

void cursor_remember(const struct cursor *cursor, const struct touch *now, enum plane plane)
{
    const struct touch *last = cursor_find(cursor, plane);

    if (last->serial >= cursor->horizon) {
        enum relation relation = cursor_relate(cursor, now, last);

        /* A test of the word still counts for the reads that follow it. */
        if (plane == PLANE_READ && relation == RELATION_ORDERED && last->serial == now->serial &&
            traits_poll(last->traits))
            return;
        if (relation != RELATION_ORDERED &&
            relation >= cursor_relate(cursor, now, cursor_find(cursor, plane + 1)))
            cursor_put(cursor, plane + 1, *last);
    }
    cursor_put(cursor, plane, *now);
}

void cursor_acquire(const struct cursor *cursor, const struct touch *now)
{
    const struct touch *change = cursor_find(cursor, cursor_last_change(cursor));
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

bool cursor_may_overtake(const struct cursor *cursor, struct touch now, const struct touch *earlier)
{
    const struct launch *launch = cursor->block->launch;

    now.traits &= ~TRAIT_LOCKED;
    return launch->variation == VARIATION_STALE_READS &&
           cursor_relate(cursor, &now, earlier) != RELATION_ORDERED &&
           timeline_find(launch->timeline, earlier->serial)->program;
}

void cursor_keep_previous(const struct cursor *cursor, const void *bytes, uint32_t size)
{
    unsigned char *previous = history_change(cursor->history, cursor->page, PLANE_PREVIOUS);

    if (previous)
        memcpy(previous + cursor->address % HISTORY_PAGE_BYTES, bytes, size);
}

bool cursor_check_write(const struct cursor *cursor, const struct touch *now)
{
    struct lock *lock = &cursor->block->ordering.locks[now->thread / WARP_SIZE];

    if (lock->address == cursor->address)
        *lock = (struct lock){0};
    if (now->traits & TRAIT_REDUNDANT)
        return false;

    for (enum plane plane = PLANE_READ; plane <= PLANE_OTHER_UPDATE; plane++)
        cursor_check(cursor, now, plane);
    return cursor_check(cursor, now, PLANE_WRITE);
}

void cursor_forget_updates(const struct cursor *cursor)
{
    for (enum plane plane = PLANE_UPDATE; plane <= PLANE_OTHER_UPDATE; plane++) {
        if (cursor_find(cursor, plane)->serial)
            cursor_put(cursor, plane, (struct touch){0});
    }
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

bool global_begin_write(struct warp *warp, const struct instruction *instruction,
                        const struct view *view, struct touch *touch)
{
    struct block *block = warp->block;
    struct ordering *ordering = &block->ordering;

    if (!watch(block, view))
        return false;
    if (instruction->semantics & SEMANTICS_RELEASE)
        ordering_fence(ordering, warp->index, scope_of(instruction));

    *touch = global_touch(warp, instruction);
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
