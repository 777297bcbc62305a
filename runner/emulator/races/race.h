/* A race that has been found, and how it is put to the user. */
#pragma once

#include "runner/emulator/records/touch.h"
#include "runner/emulator/records/warnings.h"

struct launch;

struct race {
    uint64_t address; /* generic, within the word */
    struct touch now; /* both have serials of the timeline */
    struct touch earlier;
    enum relation relation;
    enum conflict conflict; /* none for an access to what a copy is still on its way to */
    bool has_polled;        /* the running block has tested a flag, so it may have meant to wait */
};

/* Adds a warning or a suspicion, unless its line has one. `turn` is that of the running block. */
void race_warn(const struct launch *launch, const struct race *found, uint64_t turn,
               struct warnings *warnings) __attribute__((cold));

/* Whether a store that changed nothing is of a lane that read the word on the same line as another
 * lane that did change it. With volatile, that is all that shows of a lost `count += 1`. */
static inline bool store_is_lost(const struct touch *now, const struct touch *last,
                                 const struct touch *read, enum relation relation)
{
    return relation == RELATION_SAME_WARP && now->traits & TRAIT_VOLATILE &&
           !(last->traits & TRAIT_REDUNDANT) && last->line == now->line &&
           read->serial == now->serial && read->line == now->line;
}
