/* What a block holds on behalf of the checks. Each part names the header that works on it. */
#pragma once

#include "runner/emulator/records/touch.h"

#define EXIT_LIMIT 4
#define GRANULE_COUNT 64

/* explain/exits.h: the branches of the kernel at which threads have left since the block's last
 * barrier. Starts as {0} in each block. */
struct exits {
    const struct instruction *last_barrier; /* these are instructions of the kernel itself */
    const struct instruction *branches[EXIT_LIMIT];
    uint16_t threads[EXIT_LIMIT];
    uint32_t count;
};

/* explain/origins.h: the running block's origins. Number 0 stands for none. Starts as {0}. */
struct origins {
    struct origin *list;
    uint32_t count;
};

struct word_write {
    struct touch last;
    uint16_t origin; /* if the value was never set; see explain/unset.h */
};

/* races/shadow.h: shared memory is cut into granules, and masks of them say where a closer look is
 * needed. */
struct shadow {
    uint32_t serial; /* of its touches: it counts the blocks that this shadow has served */
    unsigned granule_shift;
    uint64_t written_granules; /* these three since the last barrier of the whole block */
    uint64_t used_granules;
    uint64_t pending_granules;
    uint64_t awaited_granules; /* that copies are on their way to */
    uint32_t awaited_copies[GRANULE_COUNT];
    bool holds_origins;
    bool has_updates;
    uint32_t pending_count;
    struct pending_read *pending;
    struct word_write *writes;
    struct word_uses *uses;
    unsigned char *previous; /* with VARIATION_STALE_READS, each byte before its last write */
};

/* NULL if the running block has not written the word. */
static inline const struct word_write *shadow_find_write(const struct shadow *shadow,
                                                         uint32_t offset)
{
    const struct word_write *write = &shadow->writes[offset / 4];

    return write->last.serial == shadow->serial ? write : NULL;
}

/* operations/copy.h: a warp's copies, oldest first. Starts as {0}. */
struct pending_copies {
    struct pending_copy *list;
    uint32_t count;
    uint32_t committed[WARP_SIZE]; /* groups, by lane */
};
