#include "runner/emulator/records/touch.h"

static bool is_echoed(uint32_t write, enum relation relation)
{
    return (write & TRAIT_ECHOED_IN_WARP && relation == RELATION_SAME_WARP) ||
           (write & TRAIT_ECHOED_IN_BLOCK && relation <= RELATION_SAME_BLOCK);
}

static enum conflict read_conflict(uint32_t read, uint32_t write, enum relation relation)
{
    /* Waiting on a flag is what volatile is for. */
    if (write & TRAIT_REDUNDANT || is_echoed(write, relation) || traits_poll(read))
        return CONFLICT_NONE;
    if (read & TRAIT_ATOMIC && write & TRAITS_STRONG)
        return read & TRAIT_USED && (!(read & TRAIT_COMPARED) || write & TRAIT_OVERWRITES)
                   ? CONFLICT_ORDER
                   : CONFLICT_NONE;

    /* A plain look beside a maximum or a compare-and-swap is a common, harmless first guess. */
    if (read & TRAIT_COMPARED && write & TRAIT_UPDATES &&
        !(write & (TRAIT_COUNTS | TRAIT_OVERWRITES)))
        return write & TRAIT_BLIND ? CONFLICT_ORDER : CONFLICT_NONE;
    return CONFLICT_RACE;
}

static bool replaces_blindly(uint32_t write)
{
    return write & TRAIT_BLIND || !(write & TRAIT_UPDATES);
}

static enum conflict write_conflict(uint32_t now, uint32_t earlier)
{
    /* A lock may be given back by a store. */
    bool takes_lock = now & TRAIT_UPDATES && now & TRAIT_TESTED && !(now & TRAIT_COUNTS);

    if (now & TRAIT_REDUNDANT || (takes_lock && earlier & (TRAIT_VOLATILE | TRAIT_SIGNALS)))
        return CONFLICT_NONE;
    if (!(now & earlier & TRAIT_ATOMIC))
        return CONFLICT_RACE;

    return (replaces_blindly(now) || replaces_blindly(earlier)) && !((now | earlier) & TRAIT_TESTED)
               ? CONFLICT_ORDER
               : CONFLICT_NONE;
}

enum conflict touches_conflict(const struct touch *now, const struct touch *earlier,
                               enum relation relation)
{
    uint32_t either = now->traits | earlier->traits;
    uint32_t both = now->traits & earlier->traits;

    if (!(now->bytes & earlier->bytes))
        return CONFLICT_NONE;

    /* Code that leans on volatile within a warp is old-fashioned, and works. */
    if (relation == RELATION_SAME_WARP && either & TRAIT_VOLATILE)
        return both & TRAIT_WRITES && now->line == earlier->line && !(now->traits & TRAIT_REDUNDANT)
                   ? CONFLICT_COLLISION
                   : CONFLICT_NONE;

    if (both & TRAIT_ATOMIC && either & TRAIT_BLOCK_SCOPE && relation > RELATION_SAME_BLOCK)
        return CONFLICT_RACE;
    if (both & TRAIT_WRITES)
        return write_conflict(now->traits, earlier->traits);
    return now->traits & TRAIT_WRITES ? read_conflict(earlier->traits, now->traits, relation)
                                      : read_conflict(now->traits, earlier->traits, relation);
}
