/* One access as it is remembered, and which two accesses may not meet unordered. */
#pragma once

#include "runner/emulator/races/ordering.h"

enum trait {
    TRAIT_WRITES = 1 << 0,
    TRAIT_UPDATES = 1 << 1,   /* an atomic that changed the value; it writes too */
    TRAIT_COUNTS = 1 << 2,    /* by adding */
    TRAIT_REDUNDANT = 1 << 3, /* a store that left the value as it was */
    TRAIT_IN_FLIGHT = 1 << 4, /* a cp.async that has not been waited for */
    TRAIT_SEVERAL = 1 << 5,   /* lanes of the thread's warp wrote the other bytes */

    TRAIT_VOLATILE = 1 << 6,
    TRAIT_ATOMIC = 1 << 7,
    TRAIT_BLOCK_SCOPE = 1 << 8,
    TRAIT_COMPARED = 1 << 9, /* these two are as in enum fate */
    TRAIT_TESTED = 1 << 10,

    TRAIT_SIGNALS = 1 << 11,   /* a write after a fence, which its block can synchronise with */
    TRAIT_PUBLISHES = 1 << 12, /* the same for other blocks */

    /* Under a lock, and with no fence of that scope since the lock was taken. */
    TRAIT_LOCKED = 1 << 13,
    TRAIT_UNFENCED_IN_BLOCK = 1 << 14,
    TRAIT_UNFENCED_ON_DEVICE = 1 << 15,

    TRAITS_STRONG = TRAIT_VOLATILE | TRAIT_ATOMIC,
};

/* One thread's access to some bytes of a word. */
struct touch {
    uint32_t serial; /* of its block; 0 for no access */
    uint32_t time;
    uint32_t line : 28;
    uint32_t bytes : 4; /* a mask */
    uint16_t thread;
    uint16_t traits;
};

/* How an earlier access stands to one that is made now. All but the first leave them unordered. */
enum relation {
    RELATION_ORDERED,
    RELATION_SAME_WARP,
    RELATION_SAME_BLOCK,
    RELATION_OTHER_BLOCK,
    RELATION_OTHER_STREAM,
};

static inline uint16_t traits_of(const struct instruction *instruction)
{
    bool is_atomic =
        instruction->family == FAMILY_ATOMIC || instruction->semantics & SEMANTICS_ATOMIC;

    return (is_atomic ? TRAIT_ATOMIC : 0) |
           (instruction->semantics & SEMANTICS_VOLATILE ? TRAIT_VOLATILE : 0) |
           (instruction->semantics & SEMANTICS_BLOCK_SCOPE ? TRAIT_BLOCK_SCOPE : 0) |
           (instruction->fate & FATE_COMPARED ? TRAIT_COMPARED : 0) |
           (instruction->fate & FATE_TESTED ? TRAIT_TESTED : 0);
}

/* What an atomic that changes the value has, beyond those. One that does not counts as a read. */
static inline uint16_t traits_of_update(const struct instruction *instruction)
{
    bool counts = instruction->operation == OP_ADD || instruction->operation == OP_INCREMENT ||
                  instruction->operation == OP_DECREMENT;

    return TRAIT_WRITES | TRAIT_UPDATES | (counts ? TRAIT_COUNTS : 0);
}

static inline bool traits_poll(uint16_t traits)
{
    return traits & TRAITS_STRONG && traits & TRAIT_TESTED;
}

/* Whether the thread may act on what the load or atomic gives it, and so follow whoever wrote that.
 * No fence is asked for after it, since the usual idioms have none. */
static inline bool instruction_acquires(const struct instruction *instruction)
{
    uint16_t traits = traits_of(instruction);

    return instruction->semantics & SEMANTICS_ACQUIRE || traits_poll(traits) ||
           (traits & TRAIT_ATOMIC && instruction->fate & FATE_USED);
}

/* The bytes of its first word that an access covers. */
static inline uint8_t touch_bytes(uint64_t address, uint32_t size)
{
    return size >= 4 ? 15 : ((1U << size) - 1) << address % 4 & 15;
}

/* From the access of the warp's lane 0 to a whole word. */
static inline struct touch touch_by(struct touch touch, unsigned lane, uint64_t address,
                                    uint32_t size)
{
    touch.thread += lane;
    touch.bytes = touch_bytes(address, size);
    return touch;
}

/* Neighbours that write the parts of a word together are remembered as one. */
static inline struct touch touch_merge(struct touch now, const struct touch *last)
{
    if (now.bytes != 15 && last->serial == now.serial && last->time == now.time &&
        last->line == now.line && last->thread / WARP_SIZE == now.thread / WARP_SIZE &&
        last->bytes & ~now.bytes) {
        now.bytes |= last->bytes;
        now.traits &= last->traits | ~TRAIT_REDUNDANT;
        now.traits |= last->thread != now.thread ? TRAIT_SEVERAL : last->traits & TRAIT_SEVERAL;
    }
    return now;
}

/* For two accesses of one block. */
static inline enum relation relation_in_block(const struct ordering *ordering,
                                              const struct touch *now, const struct touch *earlier)
{
    uint32_t warp = now->thread / WARP_SIZE;
    uint32_t other = earlier->thread / WARP_SIZE;

    if (earlier->thread == now->thread || ordering_follows(ordering, warp, other, earlier->time))
        return RELATION_ORDERED;
    if (warp != other)
        return RELATION_SAME_BLOCK;
    return earlier->traits & TRAIT_SEVERAL ? RELATION_ORDERED : RELATION_SAME_WARP;
}

/* Whether two unordered accesses, of which at least one writes, are a race. */
bool touches_race(const struct touch *now, const struct touch *earlier, enum relation relation);
