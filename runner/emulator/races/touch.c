#include "runner/emulator/races/touch.h"

static bool read_races(uint16_t read, uint16_t write)
{
    /* Waiting on a flag is what volatile is for. */
    if (write & TRAIT_REDUNDANT || traits_poll(read) ||
        (read & TRAIT_ATOMIC && write & TRAITS_STRONG))
        return false;

    /* A plain look beside a maximum or a compare-and-swap is a common, harmless first guess. */
    return !(read & TRAIT_COMPARED && write & TRAIT_UPDATES && !(write & TRAIT_COUNTS));
}

static bool writes_race(uint16_t now, uint16_t earlier)
{
    /* A lock may be given back by a store. */
    bool takes_lock = now & TRAIT_UPDATES && now & TRAIT_TESTED && !(now & TRAIT_COUNTS);

    return !(now & TRAIT_REDUNDANT) && !(takes_lock && earlier & (TRAIT_VOLATILE | TRAIT_SIGNALS));
}

bool touches_race(const struct touch *now, const struct touch *earlier, enum relation relation)
{
    uint16_t either = now->traits | earlier->traits;
    uint16_t both = now->traits & earlier->traits;

    /* Code that leans on volatile within a warp is old-fashioned, and works. */
    if (!(now->bytes & earlier->bytes) ||
        (relation == RELATION_SAME_WARP && either & TRAITS_STRONG))
        return false;

    if (both & TRAIT_ATOMIC)
        return relation > RELATION_SAME_BLOCK && either & TRAIT_BLOCK_SCOPE;
    if (both & TRAIT_WRITES)
        return writes_race(now->traits, earlier->traits);
    return now->traits & TRAIT_WRITES ? read_races(earlier->traits, now->traits)
                                      : read_races(now->traits, earlier->traits);
}
