/* Turns what one lane computes into a handler for the whole warp. */
#pragma once

#include "runner/emulator/vector/lanes.h"
#include "runner/emulator/vector/vector.h"

/* A 64-bit value as its two rows hold it. */
struct pair {
    uint32_t low;
    uint32_t high;
};

INLINE struct pair pair_of(uint64_t value)
{
    return (struct pair){(uint32_t)value, value >> 32};
}

INLINE uint64_t value_of(struct pair pair)
{
    return (uint64_t)pair.high << 32 | pair.low;
}

INLINE struct pair pair_add(struct pair a, struct pair b)
{
    uint32_t low = a.low + b.low;

    return (struct pair){low, a.high + b.high + (low < a.low)};
}

INLINE uint32_t sign_of(uint32_t value)
{
    return (uint32_t)((int32_t)value >> 31);
}

/* The rows of a source. Rows that it lacks are never used, and the compiler drops their loads. */
INLINE const struct row *source_rows(const struct warp *warp, const struct instruction *instruction,
                                     unsigned index, unsigned count)
{
    return operand_rows(warp, &instruction->operands[1 + (index < count ? index : 0)]);
}

INLINE struct pair pair_at(const struct row *rows, int lane)
{
    return (struct pair){rows[0].lanes[lane], rows[1].lanes[lane]};
}

typedef struct pair lane_function(struct pair a, struct pair b, struct pair c);

/* Applies a function of `count` sources to every lane, for a result of `words` rows. */
INLINE bool apply(struct warp *warp, const struct instruction *instruction, uint32_t lanes,
                  lane_function *function, unsigned count, unsigned words)
{
    const struct row *a = source_rows(warp, instruction, 0, count);
    const struct row *b = source_rows(warp, instruction, 1, count);
    const struct row *c = source_rows(warp, instruction, 2, count);
    struct row *destination = warp->banks[BANK_REGISTERS] + instruction->operands->row;
    uint32_t low[WARP_SIZE];
    uint32_t high[WARP_SIZE];

    for (int lane = 0; lane < WARP_SIZE; lane++) {
        struct pair result = function(pair_at(a, lane), pair_at(b, lane), pair_at(c, lane));

        low[lane] = result.low;
        high[lane] = result.high;
    }

    commit(destination, low, lanes);
    if (words == 2)
        commit(destination + 1, high, lanes);
    return true;
}

/* Each defines the handler `name` from what one lane computes of its sources a, b and c. */
#define HANDLER(name, count, words, ...)                                                       \
    INLINE struct pair name##_lane(struct pair a, struct pair b, struct pair c)                \
    {                                                                                          \
        (void)a, (void)b, (void)c;                                                             \
        return __VA_ARGS__;                                                                    \
    }                                                                                          \
    static bool name(struct warp *warp, const struct instruction *instruction, uint32_t lanes) \
    {                                                                                          \
        return apply(warp, instruction, lanes, name##_lane, count, words);                     \
    }
#define WORD(name, count, value) HANDLER(name, count, 1, (struct pair){(value)})
#define PAIR(name, count, ...) HANDLER(name, count, 2, __VA_ARGS__)

/* One lane's enum outcome, or 0 if its operands are unordered. */
typedef uint32_t outcome_function(struct pair a, struct pair b);

INLINE uint32_t outcome_of(bool is_less, bool is_equal, bool is_greater)
{
    return (-(uint32_t)is_less & OUTCOME_LESS) | (-(uint32_t)is_equal & OUTCOME_EQUAL) |
           (-(uint32_t)is_greater & OUTCOME_GREATER);
}

INLINE bool compare(struct warp *warp, const struct instruction *instruction, uint32_t lanes,
                    outcome_function *function)
{
    const struct row *a = operand_rows(warp, &instruction->operands[1]);
    const struct row *b = operand_rows(warp, &instruction->operands[2]);

    /* A comparison that holds for unordered operands is the opposite of one that does not. */
    uint32_t opposite = instruction->comparison & OUTCOME_UNORDERED ? ALL_LANES : 0;
    uint32_t wanted = instruction->comparison ^ opposite;
    uint32_t holds[WARP_SIZE];

    for (int lane = 0; lane < WARP_SIZE; lane++)
        holds[lane] = -(uint32_t)((function(pair_at(a, lane), pair_at(b, lane)) & wanted) != 0);

    predicate_write(warp, instruction->operands, lanes, lanes_selected(holds) ^ opposite);
    return true;
}

/* Defines the handler `name`, which compares what `key` makes of each source. */
#define COMPARISON(name, key)                                                                  \
    INLINE uint32_t name##_lane(struct pair a, struct pair b)                                  \
    {                                                                                          \
        return outcome_of(key(a) < key(b), key(a) == key(b), key(a) > key(b));                 \
    }                                                                                          \
    static bool name(struct warp *warp, const struct instruction *instruction, uint32_t lanes) \
    {                                                                                          \
        return compare(warp, instruction, lanes, name##_lane);                                 \
    }
