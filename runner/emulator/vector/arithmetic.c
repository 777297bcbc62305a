/* Arithmetic over a whole warp. Each handler must give what operations/ gives. */
#include "runner/emulator/vector/vector.h"

#include "base/memory.h"
#include "runner/emulator/machine/memory.h"
#include "runner/emulator/operations/operations.h"
#include "runner/emulator/operations/real.h"
#include "runner/emulator/vector/lanes.h"

#define SIGN_BIT 0x80000000U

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

INLINE float real(struct pair bits)
{
    return float_from_bits(bits.low);
}

INLINE double wide_real(struct pair bits)
{
    return double_from_bits(value_of(bits));
}

INLINE uint32_t canonical(float value)
{
    return blend(-(uint32_t)isnan(value), CANONICAL_NAN, float_to_bits(value));
}

INLINE uint32_t flushed(uint32_t bits)
{
    return bits & 0x7f800000 ? bits : bits & SIGN_BIT;
}

/* A key that orders floats as integers, with -0 below +0. */
INLINE int32_t order_of(uint32_t bits)
{
    return (int32_t)(bits ^ sign_of(bits) >> 1);
}

INLINE uint32_t extreme(struct pair a, struct pair b, bool prefers_a)
{
    uint32_t takes_a = -(uint32_t)((prefers_a & !isnan(real(a))) | isnan(real(b)));

    return canonical(float_from_bits(blend(takes_a, a.low, b.low)));
}

INLINE uint32_t saturated(float value)
{
    float positive = value > 0 ? value : 0;

    return float_to_bits(positive < 1 ? positive : 1);
}

INLINE uint32_t truncated(float value)
{
    float bounded = value > -0x1p31F ? value : -0x1p31F;
    uint32_t whole = (uint32_t)(int32_t)(bounded < 0x1p31F ? bounded : 0);

    return blend(-(uint32_t)(value >= 0x1p31F), INT32_MAX, whole) & ~-(uint32_t)isnan(value);
}

/* A double holds a quotient of 32-bit integers closely enough for truncation to be exact. */
INLINE uint32_t quotient(uint32_t a, uint32_t b)
{
    uint32_t is_special = -(uint32_t)(b + 1 <= 1);
    uint32_t plain = (uint32_t)(int32_t)((double)(int32_t)a / (int32_t)blend(is_special, 1, b));

    return blend(is_special, b ? -a : UINT32_MAX, plain);
}

INLINE uint32_t unsigned_quotient(uint32_t a, uint32_t b)
{
    uint32_t is_special = -(uint32_t)(b <= 1);
    uint32_t plain = (uint32_t)(int32_t)((double)a / blend(is_special, 2, b));

    return blend(is_special, b ? a : UINT32_MAX, plain);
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
#define SINGLE(name, count, value) WORD(name, count, canonical(value))
#define DOUBLE(name, count, value) PAIR(name, count, pair_of(double_to_bits(value)))

/* clang-format off */
WORD(move, 1, a.low)
WORD(add, 2, a.low + b.low)
WORD(subtract, 2, a.low - b.low)
WORD(negate, 1, -a.low)
WORD(absolute, 1, (a.low ^ sign_of(a.low)) - sign_of(a.low))
WORD(multiply, 2, a.low * b.low)
WORD(multiply_add, 3, a.low * b.low + c.low)
WORD(multiply_high, 2, (uint64_t)((int64_t)(int32_t)a.low * (int32_t)b.low) >> 32)
WORD(multiply_high_unsigned, 2, (uint64_t)a.low * b.low >> 32)
WORD(divide, 2, quotient(a.low, b.low))
WORD(divide_unsigned, 2, unsigned_quotient(a.low, b.low))
WORD(modulo, 2, (a.low - quotient(a.low, b.low) * b.low) | -(uint32_t)(b.low == 0))
WORD(modulo_unsigned, 2, (a.low - unsigned_quotient(a.low, b.low) * b.low) | -(uint32_t)(b.low == 0))
WORD(minimum, 2, (int32_t)a.low < (int32_t)b.low ? a.low : b.low)
WORD(maximum, 2, (int32_t)a.low > (int32_t)b.low ? a.low : b.low)
WORD(minimum_unsigned, 2, a.low < b.low ? a.low : b.low)
WORD(maximum_unsigned, 2, a.low > b.low ? a.low : b.low)
WORD(bit_and, 2, a.low & b.low)
WORD(bit_or, 2, a.low | b.low)
WORD(bit_xor, 2, a.low ^ b.low)
WORD(bit_not, 1, ~a.low)
WORD(shift_left, 2, a.low << (b.low & 31) & -(uint32_t)(b.low < 32))
WORD(shift_right, 2, (uint32_t)((int32_t)a.low >> (b.low < 31 ? b.low : 31)))
WORD(shift_right_unsigned, 2, a.low >> (b.low & 31) & -(uint32_t)(b.low < 32))
WORD(copy_sign, 2, (a.low & SIGN_BIT) | (b.low & ~SIGN_BIT))
WORD(widen_16, 1, a.low & 0xffff)
WORD(pack_16, 2, (a.low & 0xffff) | b.low << 16)

PAIR(move_64, 1, a)
PAIR(pack_32, 2, (struct pair){a.low, b.low})
PAIR(widen, 1, (struct pair){a.low, sign_of(a.low)})
PAIR(widen_unsigned, 1, (struct pair){a.low, 0})
PAIR(add_64, 2, pair_add(a, b))
PAIR(subtract_64, 2, (struct pair){a.low - b.low, a.high - b.high - (a.low < b.low)})
PAIR(multiply_64, 2, pair_of(value_of(a) * value_of(b)))
PAIR(multiply_add_64, 3, pair_of(value_of(a) * value_of(b) + value_of(c)))
PAIR(multiply_wide, 2, pair_of((uint64_t)((int64_t)(int32_t)a.low * (int32_t)b.low)))
PAIR(multiply_wide_unsigned, 2, pair_of((uint64_t)a.low * b.low))
PAIR(multiply_add_wide, 3, pair_add(multiply_wide_lane(a, b, c), c))
PAIR(multiply_add_wide_unsigned, 3, pair_add(multiply_wide_unsigned_lane(a, b, c), c))
PAIR(bit_and_64, 2, (struct pair){a.low & b.low, a.high & b.high})
PAIR(bit_or_64, 2, (struct pair){a.low | b.low, a.high | b.high})
PAIR(bit_xor_64, 2, (struct pair){a.low ^ b.low, a.high ^ b.high})
PAIR(bit_not_64, 1, (struct pair){~a.low, ~a.high})
PAIR(shift_left_64, 2, pair_of(value_of(a) << (b.low & 63) & -(uint64_t)(b.low < 64)))
PAIR(shift_right_64, 2, pair_of((uint64_t)((int64_t)value_of(a) >> (b.low < 63 ? b.low : 63))))
PAIR(shift_right_unsigned_64, 2, pair_of(value_of(a) >> (b.low & 63) & -(uint64_t)(b.low < 64)))

SINGLE(add_single, 2, real(a) + real(b))
SINGLE(subtract_single, 2, real(a) - real(b))
SINGLE(multiply_single, 2, real(a) * real(b))
SINGLE(fma_single, 3, fmaf(real(a), real(b), real(c)))
SINGLE(divide_single, 2, real(a) / real(b))
SINGLE(reciprocal_single, 1, 1 / real(a))
SINGLE(root_single, 1, sqrtf(real(a)))
SINGLE(reciprocal_root_single, 1, (float)(1 / sqrt((double)real(a))))
SINGLE(negate_single, 1, -real(a))
SINGLE(absolute_single, 1, fabsf(real(a)))
SINGLE(exp2_single, 1, (float)real_exp2(real(a)))
SINGLE(signed_to_single, 1, (float)(int32_t)a.low)
SINGLE(unsigned_to_single, 1, (float)a.low)
SINGLE(double_to_single, 1, (float)wide_real(a))
WORD(exp2_flushed, 1, flushed(exp2_single_lane(a, b, c).low))
WORD(minimum_single, 2, extreme(a, b, order_of(a.low) < order_of(b.low)))
WORD(maximum_single, 2, extreme(a, b, order_of(a.low) > order_of(b.low)))
WORD(saturate_single, 1, saturated(real(a)))
WORD(single_to_signed, 1, truncated(real(a)))

DOUBLE(add_double, 2, wide_real(a) + wide_real(b))
DOUBLE(subtract_double, 2, wide_real(a) - wide_real(b))
DOUBLE(multiply_double, 2, wide_real(a) * wide_real(b))
DOUBLE(fma_double, 3, fma(wide_real(a), wide_real(b), wide_real(c)))
DOUBLE(divide_double, 2, wide_real(a) / wide_real(b))
DOUBLE(single_to_double, 1, (double)real(a))
/* clang-format on */

static bool fma_rounded(struct warp *warp, const struct instruction *instruction, uint32_t lanes)
{
    /* Called through a volatile pointer, the arithmetic cannot move out from between the modes. */
    instruction_handler *volatile handler = fma_single;

    rounding_set(instruction->rounding);
    handler(warp, instruction, lanes);
    rounding_set(ROUND_NEAREST);
    return true;
}

static bool select_rows(struct warp *warp, const struct instruction *instruction, uint32_t lanes)
{
    const struct operand *operands = instruction->operands;
    uint32_t condition = predicate_read(warp, &operands[3]);

    for (int word = 0; word <= operands->is_wide; word++) {
        const struct row *a = operand_rows(warp, &operands[1]) + word;
        const struct row *b = operand_rows(warp, &operands[2]) + word;
        uint32_t result[WARP_SIZE];

        for (int lane = 0; lane < WARP_SIZE; lane++)
            result[lane] = blend(lane_select(condition, lane), a->lanes[lane], b->lanes[lane]);
        commit(operand_rows(warp, operands) + word, result, lanes);
    }
    return true;
}

static bool unpack_32(struct warp *warp, const struct instruction *instruction, uint32_t lanes)
{
    const struct row *source = operand_rows(warp, &instruction->operands[2]);
    struct row low;
    struct row high;

    copy_row(&low, source);
    copy_row(&high, source + 1);
    commit(operand_rows(warp, &instruction->operands[0]), low.lanes, lanes);
    commit(operand_rows(warp, &instruction->operands[1]), high.lanes, lanes);
    return true;
}

static bool add_displacement(struct warp *warp, const struct instruction *instruction,
                             uint32_t lanes)
{
    const struct row *base = operand_rows(warp, &instruction->operands[1]);
    struct row *destination = operand_rows(warp, instruction->operands);
    struct pair displacement = pair_of(memory_displacement(warp, instruction));
    uint32_t low[WARP_SIZE];
    uint32_t high[WARP_SIZE];

    for (int lane = 0; lane < WARP_SIZE; lane++) {
        struct pair sum = pair_add(pair_at(base, lane), displacement);

        low[lane] = sum.low;
        high[lane] = sum.high;
    }

    commit(destination, low, lanes);
    if (instruction->operands->is_wide)
        commit(destination + 1, high, lanes);
    return true;
}

static bool read_index(struct warp *warp, const struct instruction *instruction, uint32_t lanes)
{
    enum special special = instruction->target;
    struct row *destination = operand_rows(warp, instruction->operands);
    uint32_t values[WARP_SIZE];

    if (special < SPECIAL_BLOCK_SIZE) {
        commit(destination, warp->block->launch->thread_indexes[warp->index][special].lanes, lanes);
        return true;
    }

    uint32_t value = special_of_warp(warp, special);
    for (int lane = 0; lane < WARP_SIZE; lane++)
        values[lane] = value;
    commit(destination, values, lanes);
    return true;
}

static bool combine_predicates(struct warp *warp, const struct instruction *instruction,
                               uint32_t lanes)
{
    uint32_t a = predicate_read(warp, &instruction->operands[1]);
    uint32_t b = predicate_read(warp, &instruction->operands[instruction->source_count]);
    uint32_t result = a & b;

    if (instruction->operation == OP_OR)
        result = a | b;
    else if (instruction->operation == OP_XOR)
        result = a ^ b;
    else if (instruction->operation == OP_NOT)
        result = ~a;

    predicate_write(warp, instruction->operands, lanes, result);
    return true;
}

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

INLINE uint32_t unsigned_word(struct pair a)
{
    return a.low;
}

INLINE int32_t signed_word(struct pair a)
{
    return (int32_t)a.low;
}

INLINE int64_t signed_value(struct pair a)
{
    return (int64_t)value_of(a);
}

/* clang-format off */
COMPARISON(compare_signed, signed_word)
COMPARISON(compare_unsigned, unsigned_word)
COMPARISON(compare_signed_64, signed_value)
COMPARISON(compare_unsigned_64, value_of)
COMPARISON(compare_single, real)
COMPARISON(compare_double, wide_real)
/* clang-format on */

#define U32 (ONLY(U32) | ONLY(B32))
#define U64 (ONLY(U64) | ONLY(B64))
#define UP_TO_32 (TYPES_32 | ONLY(B16) | ONLY(U16) | ONLY(S16))
#define ANY_32 (UP_TO_32 | TYPES_HALF | ONLY(F32))
#define ANY_64 (TYPES_64 | ONLY(F64))

static const struct loop {
    uint8_t operation;
    uint8_t source_count;
    uint32_t types;
    instruction_handler *run;
    uint8_t steps;
    uint16_t flags;
    uint32_t source_types; /* of a conversion */
    uint8_t rounding;
} loops[] = {
    {OP_MOVE, 1, ANY_32, move, 3},
    {OP_ADD, 2, UP_TO_32, add, 3},
    {OP_SUBTRACT, 2, UP_TO_32, subtract, 3},
    {OP_NEGATE, 1, UP_TO_32, negate, 3},
    {OP_ABSOLUTE, 1, ONLY(S32), absolute, 3},
    {OP_MULTIPLY, 2, UP_TO_32, multiply, 4},
    {OP_MULTIPLY, 3, UP_TO_32, multiply_add, 4},
    {OP_MULTIPLY_HIGH, 2, ONLY(S32), multiply_high, 7},
    {OP_MULTIPLY_HIGH, 2, U32, multiply_high_unsigned, 7},
    {OP_DIVIDE, 2, ONLY(S32), divide, 20},
    {OP_DIVIDE, 2, U32, divide_unsigned, 25},
    {OP_REMAINDER, 2, ONLY(S32), modulo, 22},
    {OP_REMAINDER, 2, U32, modulo_unsigned, 27},
    {OP_MINIMUM, 2, ONLY(S32), minimum, 3},
    {OP_MAXIMUM, 2, ONLY(S32), maximum, 3},
    {OP_MINIMUM, 2, U32, minimum_unsigned, 3},
    {OP_MAXIMUM, 2, U32, maximum_unsigned, 3},
    {OP_AND, 2, UP_TO_32, bit_and, 3},
    {OP_OR, 2, UP_TO_32, bit_or, 3},
    {OP_XOR, 2, UP_TO_32, bit_xor, 3},
    {OP_NOT, 1, UP_TO_32, bit_not, 3},
    {OP_SHIFT_LEFT, 2, UP_TO_32, shift_left, 4},
    {OP_SHIFT_RIGHT, 2, ONLY(S32), shift_right, 4},
    {OP_SHIFT_RIGHT, 2, U32, shift_right_unsigned, 4},
    {OP_COPY_SIGN, 2, ONLY(F32), copy_sign, 3},
    {OP_PACK, 2, ONLY(B32), pack_16, 3},
    {OP_SELECT, 3, ANY_32 | ANY_64, select_rows, 5},

    {OP_MOVE, 1, ANY_64, move_64, 4},
    {OP_PACK, 2, ONLY(B64), pack_32, 4},
    {OP_ADD, 2, TYPES_64, add_64, 5},
    {OP_SUBTRACT, 2, TYPES_64, subtract_64, 5},
    {OP_MULTIPLY, 2, TYPES_64, multiply_64, 15},
    {OP_MULTIPLY, 3, TYPES_64, multiply_add_64, 18},
    {OP_MULTIPLY_WIDE, 2, ONLY(S32), multiply_wide, 8},
    {OP_MULTIPLY_WIDE, 2, U32, multiply_wide_unsigned, 8},
    {OP_MULTIPLY_WIDE, 3, ONLY(S32), multiply_add_wide, 10},
    {OP_MULTIPLY_WIDE, 3, U32, multiply_add_wide_unsigned, 10},
    {OP_AND, 2, TYPES_64, bit_and_64, 4},
    {OP_OR, 2, TYPES_64, bit_or_64, 4},
    {OP_XOR, 2, TYPES_64, bit_xor_64, 4},
    {OP_NOT, 1, TYPES_64, bit_not_64, 4},
    {OP_SHIFT_LEFT, 2, TYPES_64, shift_left_64, 14},
    {OP_SHIFT_RIGHT, 2, ONLY(S64), shift_right_64, 20},
    {OP_SHIFT_RIGHT, 2, U64, shift_right_unsigned_64, 14},

    {OP_ADD, 2, ONLY(F32), add_single, 4},
    {OP_SUBTRACT, 2, ONLY(F32), subtract_single, 4},
    {OP_MULTIPLY, 2, ONLY(F32), multiply_single, 4},
    {OP_FUSED_MULTIPLY_ADD, 3, ONLY(F32), fma_single, 4},
    {OP_FUSED_MULTIPLY_ADD, 3, ONLY(F32), fma_rounded, 30, .rounding = ROUND_ZERO},
    {OP_FUSED_MULTIPLY_ADD, 3, ONLY(F32), fma_rounded, 30, .rounding = ROUND_DOWN},
    {OP_FUSED_MULTIPLY_ADD, 3, ONLY(F32), fma_rounded, 30, .rounding = ROUND_UP},
    {OP_DIVIDE, 2, ONLY(F32), divide_single, 7},
    {OP_RECIPROCAL, 1, ONLY(F32), reciprocal_single, 7},
    {OP_RECIPROCAL, 1, ONLY(F32), reciprocal_single, 7, FLAG_APPROXIMATE},
    {OP_SQUARE_ROOT, 1, ONLY(F32), root_single, 9},
    {OP_SQUARE_ROOT, 1, ONLY(F32), root_single, 9, FLAG_APPROXIMATE},
    {OP_RECIPROCAL_ROOT, 1, ONLY(F32), reciprocal_root_single, 40, FLAG_APPROXIMATE},
    {OP_NEGATE, 1, ONLY(F32), negate_single, 4},
    {OP_ABSOLUTE, 1, ONLY(F32), absolute_single, 4},
    {OP_MINIMUM, 2, ONLY(F32), minimum_single, 7},
    {OP_MAXIMUM, 2, ONLY(F32), maximum_single, 7},
    {OP_EXP2, 1, ONLY(F32), exp2_single, 35, FLAG_APPROXIMATE},
    {OP_EXP2, 1, ONLY(F32), exp2_flushed, 35, FLAG_APPROXIMATE | FLAG_FTZ},
    {OP_ADD, 2, ONLY(F64), add_double, 15},
    {OP_SUBTRACT, 2, ONLY(F64), subtract_double, 15},
    {OP_MULTIPLY, 2, ONLY(F64), multiply_double, 15},
    {OP_FUSED_MULTIPLY_ADD, 3, ONLY(F64), fma_double, 18},
    {OP_DIVIDE, 2, ONLY(F64), divide_double, 22},

    {OP_CONVERT, 1, TYPES_32, move, 3, 0, TYPES_32 | TYPES_64},
    {OP_CONVERT, 1, TYPES_32, widen_16, 3, 0, ONLY(U16)},
    {OP_CONVERT, 1, TYPES_64, widen, 4, 0, ONLY(S32)},
    {OP_CONVERT, 1, TYPES_64, widen_unsigned, 4, 0, U32},
    {OP_CONVERT, 1, ONLY(F32), signed_to_single, 4, 0, ONLY(S32)},
    {OP_CONVERT, 1, ONLY(F32), unsigned_to_single, 5, 0, U32},
    {OP_CONVERT, 1, ONLY(F32), saturate_single, 4, FLAG_SATURATE, ONLY(F32)},
    {OP_CONVERT, 1, ONLY(S32), single_to_signed, 6, FLAG_INTEGRAL, ONLY(F32), ROUND_ZERO},
    {OP_CONVERT, 1, ONLY(F32), double_to_single, 10, 0, ONLY(F64)},
    {OP_CONVERT, 1, ONLY(F64), single_to_double, 10, 0, ONLY(F32)},

    {OP_COMPARE, 2, ONLY(S32), compare_signed, 6},
    {OP_COMPARE, 2, U32, compare_unsigned, 6},
    {OP_COMPARE, 2, ONLY(S64), compare_signed_64, 16},
    {OP_COMPARE, 2, U64, compare_unsigned_64, 16},
    {OP_COMPARE, 2, ONLY(F32), compare_single, 6},
    {OP_COMPARE, 2, ONLY(F64), compare_double, 16},
    {OP_MOVE, 1, ONLY(PRED), combine_predicates, 3},
    {OP_NOT, 1, ONLY(PRED), combine_predicates, 3},
    {OP_AND, 2, ONLY(PRED), combine_predicates, 3},
    {OP_OR, 2, ONLY(PRED), combine_predicates, 3},
    {OP_XOR, 2, ONLY(PRED), combine_predicates, 3},
};

static bool loop_fits(const struct loop *loop, const struct instruction *instruction)
{
    bool types_fit = type_in(instruction->type, loop->types) &&
                     (loop->source_types ? type_in(instruction->source_type, loop->source_types)
                                         : instruction->source_type == TYPE_NONE);

    return loop->operation == instruction->operation && types_fit &&
           loop->source_count == instruction->source_count && loop->flags == instruction->flags &&
           loop->rounding == instruction->rounding;
}

/* The loops write exactly their type's rows, and do not extend a result to fill a wider register.
 */
static bool fills_its_registers(const struct instruction *instruction)
{
    for (unsigned i = 0; i < instruction->destination_count; i++) {
        const struct operand *destination = &instruction->operands[i];

        if (destination->is_wide != (type_bits(destination->type) == 64))
            return false;
    }
    return true;
}

struct binding VECTOR_NAME(vector_bind_arithmetic)(const struct instruction *instruction)
{
    if (instruction->destination_count == 0 || !fills_its_registers(instruction))
        return (struct binding){0};

    if (instruction->operation == OP_ADDRESS)
        return (struct binding){add_displacement, 5};
    if (instruction->operation == OP_SPECIAL && instruction->target < SPECIAL_LANE &&
        !instruction->operands->is_wide)
        return (struct binding){read_index, 5};
    if (instruction->operation == OP_UNPACK && instruction->type == TYPE_B64 &&
        instruction->destination_count == 2)
        return (struct binding){unpack_32, 5};
    if (instruction->family < FAMILY_INTEGER || instruction->family == FAMILY_CARRY ||
        instruction->destination_count != 1)
        return (struct binding){0};

    for (const struct loop *loop = loops; loop < loops + COUNT_OF(loops); loop++) {
        if (loop_fits(loop, instruction))
            return (struct binding){loop->run, loop->steps};
    }
    return (struct binding){0};
}
