/* cvt, between any two types. */
#include "runner/emulator/operations/operations.h"
#include "runner/emulator/operations/real.h"

static uint64_t largest(enum type type)
{
    return UINT64_MAX >> (64 - type_bits(type) + type_is_signed(type));
}

static uint64_t smallest(enum type type)
{
    return type_is_signed(type) ? ~largest(type) : 0;
}

static uint64_t saturate(enum type to, enum type from, uint64_t value)
{
    if (type_is_signed(from) && (int64_t)value < 0)
        return (int64_t)value < (int64_t)smallest(to) ? smallest(to) : value;
    return value > largest(to) ? largest(to) : value;
}

static double round_to_integer(double value, enum rounding rounding)
{
    switch (rounding) {
    case ROUND_ZERO:
        return trunc(value);
    case ROUND_DOWN:
        return floor(value);
    case ROUND_UP:
        return ceil(value);
    default:
        return nearbyint(value);
    }
}

static uint64_t real_to_integer(enum type to, enum type from, double value)
{
    if (isnan(value))
        return from == TYPE_F64 || type_bits(to) == 64 ? 1ULL << (type_bits(to) - 1) : 0;
    if (value >= 2 * (double)((largest(to) >> 1) + 1))
        return largest(to);
    if (value <= (double)(int64_t)smallest(to))
        return smallest(to);
    return type_is_signed(to) ? (uint64_t)(int64_t)value : (uint64_t)value;
}

static double integer_to_real(enum type to, enum type from, uint64_t value)
{
    bool negative = type_is_signed(from) && (int64_t)value < 0;
    uint64_t magnitude = negative ? -value : value;

    /* Bits that a double cannot hold are folded into one, so that only the narrowing rounds. */
    if (to != TYPE_F64 && magnitude >> 53 && magnitude & 0x7ff)
        magnitude = (magnitude & ~0x7ffULL) | 0x800;

    double high = (double)(uint32_t)(magnitude >> 32) * 0x1p32;
    double low = (double)(uint32_t)magnitude;
    return negative ? -high - low : high + low;
}

/* In cvt, .ftz is only about single precision. */
static unsigned flags_for(enum type type, unsigned flags)
{
    return type == TYPE_F32 ? flags : flags & ~FLAG_FTZ;
}

/* PTX leaves a NaN's bits open. Where a GPU keeps some of them, so does this. */
static uint64_t convert_nan(const struct instruction *instruction, enum type to, uint64_t bits,
                            double value)
{
    enum type from = instruction->source_type;
    uint64_t quiet = double_to_bits(value) | QUIET_DOUBLE_BIT;

    if (from == to && type_bits(to) >= 32 && instruction->flags == 0)
        return bits;
    if (from == TYPE_BF16 && to == TYPE_F32)
        return bits << 16;
    if (to == TYPE_TF32)
        return (bits & ~0x1fffULL) - (instruction->flags & FLAG_FINITE ? 0x2000 : 0);
    if (to == TYPE_F64)
        return instruction->flags & FLAG_FTZ ? double_to_bits(float_from_bits(CANONICAL_NAN))
                                             : quiet;
    if (from == TYPE_F64 && to == TYPE_F32)
        return float_to_bits((float)value);
    if (from == TYPE_F64 && to == TYPE_F16)
        return (quiet >> 48 & 0x8000) | (quiet >> 42 & 0x7fff);
    return real_pack(to, value, ROUND_NEAREST, 0);
}

static uint64_t convert(const struct instruction *instruction, enum type to, uint64_t bits)
{
    enum type from = instruction->source_type;
    double value;

    if (!type_is_real(from) && !type_is_real(to))
        return instruction->flags & FLAG_SATURATE ? saturate(to, from, bits) : bits;

    /* On the way to a half, a GPU does not flush a subnormal, whatever the instruction says. */
    if (type_is_real(from))
        value = real_unpack(from, bits, to == TYPE_F16 ? 0 : flags_for(from, instruction->flags));
    else
        value = integer_to_real(to, from, bits);

    if (instruction->flags & FLAG_INTEGRAL)
        value = round_to_integer(value, instruction->rounding);
    if (!type_is_real(to))
        return real_to_integer(to, from, value);
    if (isnan(value) && !(instruction->flags & FLAG_SATURATE))
        return convert_nan(instruction, to, bits, value);
    return real_pack(to, value, instruction->rounding, flags_for(to, instruction->flags));
}

static uint64_t pack(enum type part, const uint64_t *in)
{
    unsigned bits = type_bits(part);
    uint64_t mask = (1ULL << bits) - 1;

    return in[2] << (2 * bits) | (saturate(part, TYPE_S32, in[0]) & mask) << bits |
           (saturate(part, TYPE_S32, in[1]) & mask);
}

void convert_evaluate(const struct instruction *instruction, const uint64_t *in, uint64_t *out)
{
    enum type element = real_element(instruction->type);

    if (instruction->operation == OP_CONVERT_PACK)
        out[0] = pack(element, in);
    else if (element != instruction->type)
        out[0] = convert(instruction, element, in[0]) << 16 | convert(instruction, element, in[1]);
    else
        out[0] = convert(instruction, element, in[0]);
}
