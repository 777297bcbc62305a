/* Integers, bits and predicates over a whole warp. Each handler gives what operations/ gives. */
#include "runner/emulator/operations/memory.h"
#include "runner/emulator/operations/operations.h"
#include "runner/emulator/vector/apply.h"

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

INLINE uint32_t unsigned_short(struct pair a)
{
    return a.low & 0xffff;
}

INLINE int32_t signed_short(struct pair a)
{
    return (int32_t)(a.low << 16) >> 16;
}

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
WORD(widen_16_signed, 1, (uint32_t)signed_short(a))
WORD(multiply_wide_16, 2, (a.low & 0xffff) * (b.low & 0xffff))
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

COMPARISON(compare_signed_16, signed_short)
COMPARISON(compare_unsigned_16, unsigned_short)
COMPARISON(compare_signed, signed_word)
COMPARISON(compare_unsigned, unsigned_word)
COMPARISON(compare_signed_64, signed_value)
COMPARISON(compare_unsigned_64, value_of)
/* clang-format on */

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

static bool unpack(struct warp *warp, const struct instruction *instruction, uint32_t lanes)
{
    const struct row *source = operand_rows(warp, &instruction->operands[2]);
    uint32_t low[WARP_SIZE];
    uint32_t high[WARP_SIZE];

    copy_row(low, source);
    copy_row(high, source + 1);
    for (int lane = 0; instruction->type == TYPE_B32 && lane < WARP_SIZE; lane++)
        high[lane] = low[lane] >> 16;

    commit(operand_rows(warp, &instruction->operands[0]), low, lanes);
    commit(operand_rows(warp, &instruction->operands[1]), high, lanes);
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

#define U32 (ONLY(U32) | ONLY(B32))
#define U64 (ONLY(U64) | ONLY(B64))
#define UP_TO_32 (TYPES_32 | ONLY(B16) | ONLY(U16) | ONLY(S16))
#define ANY_32 (UP_TO_32 | TYPES_HALF | ONLY(F32))
#define ANY_64 (TYPES_64 | ONLY(F64))

const struct loop VECTOR_NAME(integer_loops)[] = {
    {OP_ADDRESS, 1, TYPES_32 | TYPES_64, add_displacement, 5},
    {OP_SPECIAL, 0, UP_TO_32, read_index, 5},
    {OP_UNPACK, 1, ONLY(B32) | ONLY(B64), unpack, 5},
    {OP_MULTIPLY_WIDE, 2, ONLY(U16), multiply_wide_16, 4},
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

    {OP_CONVERT, 1, TYPES_32, move, 3, 0, TYPES_32 | TYPES_64},
    {OP_CONVERT, 1, TYPES_32, widen_16, 3, 0, ONLY(U16)},
    {OP_CONVERT, 1, TYPES_32, widen_16_signed, 3, 0, ONLY(S16)},
    {OP_CONVERT, 1, TYPES_64, widen, 4, 0, ONLY(S32)},
    {OP_CONVERT, 1, TYPES_64, widen_unsigned, 4, 0, U32},

    {OP_COMPARE, 2, ONLY(S16), compare_signed_16, 6},
    {OP_COMPARE, 2, ONLY(U16) | ONLY(B16), compare_unsigned_16, 6},
    {OP_COMPARE, 2, ONLY(S32), compare_signed, 6},
    {OP_COMPARE, 2, U32, compare_unsigned, 6},
    {OP_COMPARE, 2, ONLY(S64), compare_signed_64, 16},
    {OP_COMPARE, 2, U64, compare_unsigned_64, 16},
    {OP_MOVE, 1, ONLY(PRED), combine_predicates, 3},
    {OP_NOT, 1, ONLY(PRED), combine_predicates, 3},
    {OP_AND, 2, ONLY(PRED), combine_predicates, 3},
    {OP_OR, 2, ONLY(PRED), combine_predicates, 3},
    {OP_XOR, 2, ONLY(PRED), combine_predicates, 3},
    {0},
};
