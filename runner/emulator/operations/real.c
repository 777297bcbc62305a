/* Arithmetic on reals. It is done in double precision and then rounded: for one operation on
 * narrower numbers that is the same as rounding once, and fma takes care of itself. */
#include "runner/emulator/operations/real.h"

#include "runner/emulator/operations/operations.h"

#include <float.h>

struct format {
    int exponent_bits;
    int fraction_bits;
};

static double half_to_double(uint16_t bits)
{
    uint32_t exponent = bits >> 10 & 31;
    uint32_t fraction = bits & 1023;
    float magnitude;

    if (exponent == 0)
        magnitude = (float)fraction * 0x1p-24F;
    else
        magnitude = float_from_bits((exponent == 31 ? 255 : exponent + 112) << 23 | fraction << 13);
    return bits >> 15 ? -magnitude : magnitude;
}

static double smallest_normal(enum type type)
{
    return type == TYPE_F16 ? 0x1p-14 : FLT_MIN;
}

double real_unpack(enum type type, uint64_t bits, unsigned flags)
{
    double value;

    if (type == TYPE_F64)
        return double_from_bits(bits);

    if (type == TYPE_F16)
        value = half_to_double(bits);
    else
        value = float_from_bits(type == TYPE_BF16 ? bits << 16 : bits);
    return flags & FLAG_FTZ && fabs(value) < smallest_normal(type) ? copysign(0, value) : value;
}

static bool rounds_away(uint64_t kept, uint64_t dropped, uint64_t half, bool negative,
                        enum rounding rounding)
{
    switch (rounding) {
    case ROUND_NEAREST:
        return dropped > half || (dropped == half && (kept & 1));
    case ROUND_AWAY:
        return dropped >= half;
    case ROUND_ZERO:
        return false;
    default:
        return dropped != 0 && negative == (rounding == ROUND_DOWN);
    }
}

static uint32_t narrow(double value, struct format format, enum rounding rounding, unsigned flags)
{
    bool negative = signbit(value);
    uint32_t sign = (uint32_t)negative << (format.exponent_bits + format.fraction_bits);
    uint32_t infinity = ((1U << format.exponent_bits) - 1) << format.fraction_bits;
    uint64_t bits = double_to_bits(fabs(value));

    if (isnan(value))
        return (1U << (format.exponent_bits + format.fraction_bits)) - 1;
    if (isinf(value))
        return sign | (flags & FLAG_FINITE ? infinity - 1 : infinity);

    int exponent = (int)(bits >> 52) - 1023 + (1 << (format.exponent_bits - 1)) - 1;
    uint64_t significand = (bits & ((1ULL << 52) - 1)) | (uint64_t)(bits >> 52 != 0) << 52;
    int shift = 52 - format.fraction_bits + (exponent < 1 ? 1 - exponent : 0);
    if (shift > 60)
        shift = 60;

    /* The leading one adds to the exponent, and so does a carry out of the fraction. */
    uint64_t kept = significand >> shift;
    kept += rounds_away(kept, significand & ((1ULL << shift) - 1), 1ULL << (shift - 1), negative,
                        rounding);
    kept += exponent < 1 ? 0 : (uint64_t)(exponent - 1) << format.fraction_bits;

    if (kept >= infinity)
        kept = rounds_away(0, 2, 1, negative, rounding) && !(flags & FLAG_FINITE) ? infinity
                                                                                  : infinity - 1;
    return sign | kept;
}

/* A result is flushed if it is below the normal range once it is rounded to full precision, even
 * if rounding it as a subnormal would bring it back. Doubling it gives that precision. */
static bool is_tiny(enum type type, double value, enum rounding rounding)
{
    if (type == TYPE_F64 || !(fabs(value) < smallest_normal(type)))
        return false;
    if (type == TYPE_F32)
        return fabsf((float)(2 * value)) < 2 * FLT_MIN;

    struct format format = type == TYPE_F16 ? (struct format){5, 10} : (struct format){8, 7};
    return (narrow(2 * value, format, rounding, 0) & 0x7fff) >> format.fraction_bits < 2;
}

uint64_t real_pack(enum type type, double value, enum rounding rounding, unsigned flags)
{
    if (flags & FLAG_SATURATE)
        value = value > 0 ? fmin(value, 1) : 0;
    if (flags & FLAG_RELU && value <= 0)
        value = 0;
    if (flags & FLAG_FTZ && is_tiny(type, value, rounding))
        value = copysign(0, value);

    switch (type) {
    case TYPE_F64:
        return double_to_bits(value);
    case TYPE_F16:
        return narrow(value, (struct format){5, 10}, rounding, flags);
    case TYPE_BF16:
        return narrow(value, (struct format){8, 7}, rounding, flags);
    case TYPE_TF32:
        return narrow(value, (struct format){8, 10}, rounding, flags) << 13;
    default:
        return isnan(value) ? CANONICAL_NAN : float_to_bits((float)value);
    }
}

/* An inexact sum is given an odd last bit, so that it cannot pass for a tie when it is narrowed. */
static double multiply_add_to_odd(double a, double b, double c)
{
    double product = a * b;
    double sum = product + c;
    double from_c = sum - product;
    double error = (product - (sum - from_c)) + (c - from_c);

    if (!isfinite(sum) || error == 0 || (double_to_bits(sum) & 1))
        return sum;
    return nextafter(sum, error > 0 ? INFINITY : -INFINITY);
}

/* The product of narrower numbers is exact, and rounding twice in one direction does no harm. */
static double multiply_add(const struct instruction *instruction, double a, double b, double c)
{
    if (instruction->type == TYPE_F64)
        return fma(a, b, c);
    return instruction->rounding == ROUND_NEAREST ? multiply_add_to_odd(a, b, c) : a * b + c;
}

/* A NaN loses unless FLAG_NAN is set, and -0 is less than +0. */
static double extreme(double a, double b, bool wants_minimum, unsigned flags)
{
    if (isnan(a) || isnan(b))
        return isnan(a) == ((flags & FLAG_NAN) != 0) ? a : b;
    if (a == b)
        return (signbit(a) != 0) == wants_minimum ? a : b;
    return (a < b) == wants_minimum ? a : b;
}

static double divide(const struct instruction *instruction, double a, double b)
{
    /* div.approx multiplies by a reciprocal, which is flushed to zero for the largest divisors. */
    if (instruction->flags & FLAG_APPROXIMATE && fabs(b) > 0x1p126)
        return a * copysign(0, b);
    return a / b;
}

static double compute(const struct instruction *instruction, const double *x)
{
    switch (instruction->operation) {
    case OP_ADD:
        return x[0] + x[1];
    case OP_SUBTRACT:
        return x[0] - x[1];
    case OP_MULTIPLY:
        return x[0] * x[1];
    case OP_FUSED_MULTIPLY_ADD:
        return multiply_add(instruction, x[0], x[1], x[2]);
    case OP_DIVIDE:
        return divide(instruction, x[0], x[1]);
    case OP_ABSOLUTE:
        return fabs(x[0]);
    case OP_NEGATE:
        return -x[0];
    case OP_MINIMUM:
    case OP_MAXIMUM:
        return extreme(x[0], x[1], instruction->operation == OP_MINIMUM, instruction->flags);
    case OP_RECIPROCAL:
        return 1 / x[0];
    case OP_SQUARE_ROOT:
        return sqrt(x[0]);
    case OP_RECIPROCAL_ROOT:
        return 1 / sqrt(x[0]);
    case OP_SINE:
        return sin(x[0]);
    case OP_COSINE:
        return cos(x[0]);
    case OP_LOG2:
        return log2(x[0]);
    case OP_EXP2:
        return real_exp2((float)x[0]);
    default:
        return tanh(x[0]);
    }
}

/* A double-precision result that is a NaN is the first NaN among the operands, made quiet. Hosts
 * differ in which they take, so it is chosen here. */
static double pass_nan(double result, double first, double second, double third)
{
    double chosen = isnan(third) ? third : double_from_bits(INVALID_DOUBLE);

    chosen = isnan(second) ? second : chosen;
    chosen = isnan(first) ? first : chosen;
    return isnan(result) ? double_from_bits(double_to_bits(chosen) | QUIET_DOUBLE_BIT) : result;
}

static uint64_t evaluate_element(const struct instruction *instruction, const uint64_t *in,
                                 unsigned shift)
{
    enum type type = real_element(instruction->type);
    double x[3] = {0};

    for (unsigned i = 0; i < instruction->source_count && i < 3; i++)
        x[i] = real_unpack(type, in[i] >> shift, instruction->flags);

    double result = compute(instruction, x);
    if (type == TYPE_F64 && instruction->operation == OP_DIVIDE)
        result = pass_nan(result, x[0], x[1], 0);
    else if (type == TYPE_F64)
        result = pass_nan(result, x[1], x[2], x[0]);
    return real_pack(type, result, instruction->rounding, instruction->flags);
}

/* rcp.approx.ftz.f64 and rsqrt.approx.ftz.f64 work on the high word alone. */
static uint64_t estimate_double(const struct instruction *instruction, uint64_t bits)
{
    const uint64_t high_word = 0xffffffff00000000;
    double x[3] = {double_from_bits(bits & high_word)};

    if (isnan(x[0]))
        return (uint64_t)CANONICAL_NAN << 32;

    x[0] = fabs(x[0]) < DBL_MIN ? copysign(0, x[0]) : x[0];
    double result = compute(instruction, x);
    return double_to_bits(fabs(result) < DBL_MIN ? copysign(0, result) : result) & high_word;
}

void real_evaluate(const struct instruction *instruction, const uint64_t *in, uint64_t *out)
{
    if (instruction->type == TYPE_F64 && instruction->flags & FLAG_FTZ &&
        instruction->flags & FLAG_APPROXIMATE) {
        out[0] = estimate_double(instruction, in[0]);
        return;
    }

    out[0] = evaluate_element(instruction, in, 0);
    if (real_element(instruction->type) != instruction->type)
        out[0] |= evaluate_element(instruction, in, 16) << 16;
}
