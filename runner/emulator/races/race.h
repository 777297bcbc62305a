/* A race that has been found, and how it is put to the user. */
#pragma once

#include "runner/emulator/explain/warnings.h"
#include "runner/emulator/races/touch.h"

struct launch;

struct race {
    uint64_t address; /* generic, within the word */
    struct touch now; /* both have serials of the timeline */
    struct touch earlier;
    enum relation relation;
    bool has_polled; /* the running block has tested a flag, so it may have meant to wait */
};

/* Adds a warning, unless its line has one. `turn` is that of the running block. */
void race_warn(const struct launch *launch, const struct race *race, uint64_t turn,
               struct warnings *warnings) __attribute__((cold));

/* Lanes that store different values to one volatile word at once. That is how old code elects a
 * lane, so it is only a suspicion. */
static inline bool touches_collide(const struct touch *now, const struct touch *earlier,
                                   enum relation relation)
{
    return relation == RELATION_SAME_WARP && now->line == earlier->line &&
           now->bytes & earlier->bytes && now->traits & earlier->traits & TRAIT_WRITES &&
           !(now->traits & (TRAIT_REDUNDANT | TRAIT_ATOMIC));
}
