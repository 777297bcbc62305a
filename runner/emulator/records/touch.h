/* One access as it is remembered, and which two accesses may not meet unordered. */
#pragma once

#include "runner/emulator/records/ordering.h"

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

    /* Other threads of the warp, or of the block, stored the same value with nothing between. */
    TRAIT_ECHOED_IN_WARP = 1 << 16,
    TRAIT_ECHOED_IN_BLOCK = 1 << 17,

    TRAIT_USED = 1 << 18, /* as in enum fate */
    TRAIT_BLIND =
        1 << 19, /* an exchange or a swap whose thread does not look at what it replaced */
    TRAIT_OVERWRITES = 1 << 20, /* such an exchange, of a value that is no constant */
    TRAIT_REWRITES = 1 << 21,   /* as FATE_REWRITTEN */

    TRAITS_STRONG = TRAIT_VOLATILE | TRAIT_ATOMIC,
};

/* One thread's access to some bytes of a word. */
struct touch {
    uint32_t serial; /* of its block; 0 for no access */
    uint32_t time;
    uint32_t line : 28;
    uint32_t bytes : 4; /* a mask */
    uint32_t thread : 10;
    uint32_t traits : 22;
};

/* How an earlier access stands to one that is made now. All but the first leave them unordered. */
enum relation {
    RELATION_ORDERED,
    RELATION_SAME_WARP,
    RELATION_SAME_BLOCK,
    RELATION_OTHER_BLOCK,
    RELATION_OTHER_STREAM,
};

static inline uint32_t traits_of(const struct instruction *instruction)
{
    bool is_atomic =
        instruction->family == FAMILY_ATOMIC || instruction->semantics & SEMANTICS_ATOMIC;

    return (is_atomic ? TRAIT_ATOMIC : 0) |
           (instruction->semantics & SEMANTICS_VOLATILE ? TRAIT_VOLATILE : 0) |
           (instruction->semantics & SEMANTICS_BLOCK_SCOPE ? TRAIT_BLOCK_SCOPE : 0) |
           (instruction->fate & FATE_USED ? TRAIT_USED : 0) |
           (instruction->fate & FATE_COMPARED ? TRAIT_COMPARED : 0) |
           (instruction->fate & FATE_TESTED ? TRAIT_TESTED : 0) |
           (instruction->fate & FATE_REWRITTEN ? TRAIT_REWRITES : 0);
}

/* What an atomic that changes the value has, beyond those. One that does not counts as a read. */
static inline uint32_t traits_of_update(const struct instruction *instruction)
{
    bool counts = instruction->operation == OP_ADD || instruction->operation == OP_INCREMENT ||
                  instruction->operation == OP_DECREMENT;
    bool exchanges = instruction->operation == OP_EXCHANGE;
    bool is_blind = (exchanges || instruction->operation == OP_COMPARE_AND_SWAP) &&
                    !(instruction->fate & FATE_USED);
    bool overwrites =
        is_blind && exchanges && instruction_sources(instruction)[1].bank == BANK_REGISTERS;

    return TRAIT_WRITES | TRAIT_UPDATES | (counts ? TRAIT_COUNTS : 0) |
           (is_blind ? TRAIT_BLIND : 0) | (overwrites ? TRAIT_OVERWRITES : 0);
}

static inline bool traits_poll(uint32_t traits)
{
    return traits & TRAITS_STRONG && traits & TRAIT_TESTED;
}

/* Whether the thread may act on what the load or atomic gives it, and so follow whoever wrote that.
 * No fence is asked for after it, since the usual idioms have none. */
static inline bool instruction_acquires(const struct instruction *instruction)
{
    uint32_t traits = traits_of(instruction);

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

    if (earlier->thread == now->thread ||
        ordering_follows(ordering, now->thread, earlier->thread, earlier->time))
        return RELATION_ORDERED;
    if (warp != other)
        return RELATION_SAME_BLOCK;
    return earlier->traits & TRAIT_SEVERAL ? RELATION_ORDERED : RELATION_SAME_WARP;
}

/* A store that repeats an unordered one stands for both. Whoever may be one of those that stored
 * can read the value, and others still race with it. */
static inline struct touch touch_echo(struct touch now, const struct touch *last,
                                      enum relation relation)
{
    if (relation == RELATION_ORDERED || relation > RELATION_SAME_BLOCK ||
        last->traits & TRAIT_REDUNDANT || now.bytes & ~last->bytes)
        return now;

    now.traits &= ~TRAIT_REDUNDANT;
    now.traits |= TRAIT_ECHOED_IN_WARP | (last->traits & TRAIT_ECHOED_IN_BLOCK) |
                  (relation == RELATION_SAME_BLOCK ? TRAIT_ECHOED_IN_BLOCK : 0);
    return now;
}

/* What it means that two accesses, of which at least one writes, are unordered. */
enum conflict {
    CONFLICT_NONE,

    /* Two atomics, of which one gives its thread a result that depends on their order. */
    CONFLICT_RESULT,

    /* Lanes that store to one volatile word at once. That is how old code elects a lane. */
    CONFLICT_COLLISION,

    /* An atomic keeps the word whole, but what comes of the two depends on their order. */
    CONFLICT_ORDER,
    CONFLICT_RACE,
};

enum conflict touches_conflict(const struct touch *now, const struct touch *earlier,
                               enum relation relation);

/* Whether an atomic and the change before it would give other results in the opposite order. Lanes
 * of one warp are not asked about, since they always take their turns in order. */
static inline bool touches_take_turns(const struct touch *now, const struct touch *change)
{
    return (now->traits | change->traits) & TRAIT_USED && change->traits & TRAIT_ATOMIC &&
           !(now->traits & TRAIT_REDUNDANT) && now->bytes & change->bytes;
}
