/* Checks atomics on global memory, and sees the locks that are made of them. */
#include "runner/emulator/races/cursor.h"
#include "runner/emulator/races/race.h"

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
             cursor_relate(cursor, now, change) != RELATION_ORDERED);
}

static void suspect_turns(const struct cursor *cursor, const struct touch *now,
                          const struct touch *change)
{
    struct block *block = cursor->block;

    if (change->serial < cursor->horizon || !touches_take_turns(now, change))
        return;

    enum relation relation = cursor_relate(cursor, now, change);
    if (relation > RELATION_SAME_WARP)
        race_warn(block->launch,
                  &(struct race){cursor->address, *now, *change, relation, CONFLICT_RESULT},
                  block->turn, &block->warnings);
}

/* False if it is lost. */
static bool update_word(const struct cursor *cursor, const struct instruction *instruction,
                        struct touch now, const struct lane_access *access)
{
    const struct touch *change = cursor_find(cursor, cursor_last_change(cursor));
    bool is_store = now.traits & TRAIT_BLIND && instruction->operation == OP_EXCHANGE;

    suspect_turns(cursor, &now, change);
    if (cursor_check_write(cursor, &now) && !is_store &&
        cursor_may_overtake(cursor, now, cursor_find(cursor, PLANE_WRITE)))
        return false;
    if (is_worth_keeping(cursor, &now, change))
        cursor_keep_previous(cursor, access->view->host + (cursor->address - access->view->base),
                             access->size < 4 ? access->size : 4);

    /* Whoever sees this value follows those who made the ones before it. */
    if (change->serial >= cursor->block->launch->task->first_serial)
        now.traits |= change->traits & (TRAIT_SIGNALS | TRAIT_PUBLISHES);

    if (is_store) {
        cursor_forget_updates(cursor);
        cursor_put(cursor, PLANE_WRITE, now);
    } else {
        cursor_remember(cursor, &now, PLANE_UPDATE);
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
        touch_by(global_touch(warp, instruction), access->lane, address, access->size);

    cursor_seek(&cursor, address);
    struct touch change = *cursor_find(&cursor, cursor_last_change(&cursor));
    bool was_changed = change.serial >= block->launch->task->first_serial;
    if (instruction_acquires(instruction) && (old != value || !only_fetches(instruction)))
        cursor_acquire(&cursor, &touch);

    if ((old == value && !may_tell(block, instruction)) ||
        !global_begin_write(warp, instruction, access->view, &touch)) {
        global_remember_look(warp, instruction, access);

        /* It may miss an overwrite. What it makes of additions shows when blocks are reversed. */
        if (!(change.traits & TRAIT_BLIND))
            block->stale.lanes = 0;
        return true;
    }

    touch.traits |= traits_of_update(instruction) | (old == value ? TRAIT_REDUNDANT : 0);
    for (uint32_t skip = 0; skip < access->size; skip += 4) {
        cursor_seek(&cursor, address + skip);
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
