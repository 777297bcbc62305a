/* The SIMD video instructions: arithmetic on the two halves or four bytes of a register. */
#include "runner/emulator/operations/operations.h"

#include <stdlib.h>

static enum type part_type(const struct instruction *instruction, unsigned operand)
{
    enum type byte = type_is_signed(instruction->video.types[operand]) ? TYPE_S8 : TYPE_U8;

    return byte + (instruction->operation == OP_VIDEO_2);
}

static int32_t select_part(const struct instruction *instruction, unsigned source, unsigned index,
                           uint64_t both)
{
    enum type type = part_type(instruction, 1 + source);
    unsigned selected = instruction->video.selectors[source] >> 4 * index & 15;

    return (int32_t)type_extend(type, both >> selected * type_bits(type));
}

static int32_t combine(const struct instruction *instruction, int32_t x, int32_t y)
{
    switch (instruction->mode) {
    case VIDEO_ADD:
        return x + y;
    case VIDEO_SUBTRACT:
        return x - y;
    case VIDEO_AVERAGE:
        return (x + y + (x + y >= 0)) >> 1;
    case VIDEO_DIFFERENCE:
        return abs(x - y);
    case VIDEO_MINIMUM:
        return x < y ? x : y;
    case VIDEO_MAXIMUM:
        return x > y ? x : y;
    default:
        if (x == y)
            return (instruction->comparison & OUTCOME_EQUAL) != 0;
        return (instruction->comparison & (x < y ? OUTCOME_LESS : OUTCOME_GREATER)) != 0;
    }
}

static int32_t saturate(enum type type, int32_t value)
{
    int32_t largest = (1 << (type_bits(type) - type_is_signed(type))) - 1;
    int32_t smallest = type_is_signed(type) ? ~largest : 0;

    value = value < largest ? value : largest;
    return value > smallest ? value : smallest;
}

uint32_t video_compute(const struct instruction *instruction, uint32_t a, uint32_t b, uint32_t c)
{
    enum type type = part_type(instruction, 0);
    unsigned bits = type_bits(type);
    uint64_t both = (uint64_t)b << 32 | a;
    uint32_t result = c;

    for (unsigned index = 0; index < 32 / bits; index++) {
        if (!(instruction->video.mask >> index & 1))
            continue;

        uint32_t field = ((1U << bits) - 1) << index * bits;
        int32_t part = combine(instruction, select_part(instruction, 0, index, both),
                               select_part(instruction, 1, index, both));
        if (instruction->flags & FLAG_SATURATE)
            part = saturate(type, part);

        if (instruction->video.accumulates)
            result += part;
        else
            result = (result & ~field) | ((uint32_t)part << index * bits & field);
    }
    return result;
}
