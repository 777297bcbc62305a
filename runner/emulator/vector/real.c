/* Reals over a whole warp. Each handler gives what operations/ gives. */
#include "runner/emulator/operations/real.h"

#include "runner/emulator/operations/operations.h"
#include "runner/emulator/vector/apply.h"

#define SIGN_BIT 0x80000000U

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

/* Of the low 16 bits. A subnormal is a normal number less the least one, so none is ever made. */
INLINE float from_half(uint32_t bits)
{
    uint32_t exponent = bits & 0x7c00;
    uint32_t normal = ((bits & 0x7fff) << 13) + (112U << 23);
    uint32_t subnormal = float_to_bits(float_from_bits(normal + (1U << 23)) - 0x1p-14F);
    uint32_t magnitude = blend(-(uint32_t)(exponent == 0), subnormal, normal);

    magnitude |= -(uint32_t)(exponent == 0x7c00) & 0x7f800000;
    return float_from_bits(magnitude | (bits << 16 & SIGN_BIT));
}

/* Drops the low bits of a number, to nearest and to even. */
INLINE uint32_t round_off(uint32_t bits, unsigned count)
{
    return (bits + (1U << (count - 1)) - 1 + (bits >> count & 1)) >> count;
}

/* The last place of 0.5 is that of a subnormal half, so adding it does the rounding for those. */
INLINE uint32_t to_half(float value)
{
    uint32_t bits = float_to_bits(fabsf(value));
    uint32_t normal = round_off(bits - (112U << 23), 13);
    uint32_t subnormal = float_to_bits(fabsf(value) + 0.5F) - float_to_bits(0.5F);
    uint32_t magnitude = blend(-(uint32_t)(bits < 113U << 23), subnormal, normal);

    magnitude = magnitude < 0x7c00 ? magnitude : 0x7c00;
    return blend(-(uint32_t)isnan(value), 0x7fff,
                 magnitude | (float_to_bits(value) >> 16 & 0x8000));
}

INLINE uint32_t to_bfloat(float value)
{
    return blend(-(uint32_t)isnan(value), 0x7fff, round_off(float_to_bits(value), 16));
}

/* The product is exact. An inexact sum is made odd, so that it cannot pass for a tie. */
INLINE uint32_t fma_of_halves(uint32_t a, uint32_t b, uint32_t c)
{
    float product = from_half(a) * from_half(b);
    float addend = from_half(c);
    float sum = product + addend;
    float error = (product - (sum - (sum - product))) + (addend - (sum - product));
    uint32_t is_inexact = fabsf(error) > 0;
    uint32_t overshoots = is_inexact & (float_to_bits(error) ^ float_to_bits(sum)) >> 31;

    return to_half(float_from_bits((float_to_bits(sum) - overshoots) | is_inexact));
}

/* Which NaN a double's arithmetic gives depends on the host, so those are left to operations/. */
INLINE bool apply_double(struct warp *warp, const struct instruction *instruction, uint32_t lanes,
                         lane_function *function, unsigned count)
{
    const struct row *a = source_rows(warp, instruction, 0, count);
    const struct row *b = source_rows(warp, instruction, 1, count);
    const struct row *c = source_rows(warp, instruction, 2, count);
    struct row *destination = operand_rows(warp, instruction->operands);
    uint32_t low[WARP_SIZE];
    uint32_t high[WARP_SIZE];
    uint32_t is_nan[WARP_SIZE];

    for (int lane = 0; lane < WARP_SIZE; lane++) {
        struct pair result = function(pair_at(a, lane), pair_at(b, lane), pair_at(c, lane));

        low[lane] = result.low;
        high[lane] = result.high;
        is_nan[lane] = -(uint32_t)((int32_t)(result.high & ~SIGN_BIT) > 0x7ff00000);
    }

    uint32_t nans = lanes_selected(is_nan) & lanes;
    commit(destination, low, lanes & ~nans);
    commit(destination + 1, high, lanes & ~nans);
    return nans == 0 || scalar_run(warp, instruction, nans);
}

#define SINGLE(name, count, value) WORD(name, count, canonical(value))
#define DOUBLE(name, count, value)                                                             \
    INLINE struct pair name##_lane(struct pair a, struct pair b, struct pair c)                \
    {                                                                                          \
        (void)c;                                                                               \
        return pair_of(double_to_bits(value));                                                 \
    }                                                                                          \
    static bool name(struct warp *warp, const struct instruction *instruction, uint32_t lanes) \
    {                                                                                          \
        return apply_double(warp, instruction, lanes, name##_lane, count);                     \
    }

/* Defines `name` for one half and `name_pair` for two, from a value of the bits x, y and z. */
#define HALF(name, count, value)                                                               \
    INLINE uint32_t name##_bits(uint32_t x, uint32_t y, uint32_t z)                            \
    {                                                                                          \
        (void)z;                                                                               \
        return (value);                                                                        \
    }                                                                                          \
    WORD(name, count, name##_bits(a.low, b.low, c.low))                                        \
    WORD(name##_pair, count,                                                                   \
         name##_bits(a.low, b.low, c.low) | name##_bits(a.low >> 16, b.low >> 16, c.low >> 16) \
                                                << 16)

/* clang-format off */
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
WORD(double_to_single, 1, float_to_bits((float)wide_real(a)))
WORD(copy_sign, 2, (a.low & SIGN_BIT) | (b.low & ~SIGN_BIT))
WORD(reciprocal_flushed, 1, flushed(canonical(1 / float_from_bits(flushed(a.low)))))
SINGLE(divide_estimate, 2, fabsf(real(b)) > 0x1p126F ? real(a) * copysignf(0, real(b))
                                                     : real(a) / real(b))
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
PAIR(single_to_double, 1, pair_of(double_to_bits((double)real(a))))

HALF(add_half, 2, to_half(from_half(x) + from_half(y)))
HALF(subtract_half, 2, to_half(from_half(x) - from_half(y)))
HALF(multiply_half, 2, to_half(from_half(x) * from_half(y)))
HALF(fma_half, 3, fma_of_halves(x, y, z))
SINGLE(half_to_single, 1, from_half(a.low))
WORD(single_to_half, 1, to_half(real(a)))
WORD(singles_to_halves, 2, to_half(real(a)) << 16 | to_half(real(b)))
WORD(single_to_bfloat, 1, to_bfloat(real(a)))

COMPARISON(compare_single, real)
COMPARISON(compare_double, wide_real)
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

const struct loop VECTOR_NAME(real_loops)[] = {
    {OP_COPY_SIGN, 2, ONLY(F32), copy_sign, 3},

    {OP_ADD, 2, ONLY(F32), add_single, 4},
    {OP_SUBTRACT, 2, ONLY(F32), subtract_single, 4},
    {OP_MULTIPLY, 2, ONLY(F32), multiply_single, 4},
    {OP_FUSED_MULTIPLY_ADD, 3, ONLY(F32), fma_single, 4},
    {OP_FUSED_MULTIPLY_ADD, 3, ONLY(F32), fma_rounded, 30, .rounding = ROUND_ZERO},
    {OP_FUSED_MULTIPLY_ADD, 3, ONLY(F32), fma_rounded, 30, .rounding = ROUND_DOWN},
    {OP_FUSED_MULTIPLY_ADD, 3, ONLY(F32), fma_rounded, 30, .rounding = ROUND_UP},
    {OP_DIVIDE, 2, ONLY(F32), divide_single, 7},
    {OP_DIVIDE, 2, ONLY(F32), divide_estimate, 9, FLAG_APPROXIMATE},
    {OP_RECIPROCAL, 1, ONLY(F32), reciprocal_flushed, 9, FLAG_APPROXIMATE | FLAG_FTZ},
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

    {OP_CONVERT, 1, ONLY(F32), signed_to_single, 4, 0, ONLY(S32)},
    {OP_CONVERT, 1, ONLY(F32), unsigned_to_single, 5, 0, ONLY(U32)},
    {OP_CONVERT, 1, ONLY(F32), saturate_single, 4, FLAG_SATURATE, ONLY(F32)},
    {OP_CONVERT, 1, ONLY(S32), single_to_signed, 6, FLAG_INTEGRAL, ONLY(F32), ROUND_ZERO},
    {OP_CONVERT, 1, ONLY(F32), double_to_single, 10, 0, ONLY(F64)},
    {OP_CONVERT, 1, ONLY(F64), single_to_double, 10, 0, ONLY(F32)},

    {OP_COMPARE, 2, ONLY(F32), compare_single, 6},
    {OP_COMPARE, 2, ONLY(F64), compare_double, 16},

    {OP_ADD, 2, ONLY(F16), add_half, 20},
    {OP_ADD, 2, ONLY(F16X2), add_half_pair, 40},
    {OP_SUBTRACT, 2, ONLY(F16), subtract_half, 20},
    {OP_SUBTRACT, 2, ONLY(F16X2), subtract_half_pair, 40},
    {OP_MULTIPLY, 2, ONLY(F16), multiply_half, 20},
    {OP_MULTIPLY, 2, ONLY(F16X2), multiply_half_pair, 40},
    {OP_FUSED_MULTIPLY_ADD, 3, ONLY(F16), fma_half, 30},
    {OP_FUSED_MULTIPLY_ADD, 3, ONLY(F16X2), fma_half_pair, 60},
    {OP_CONVERT, 1, ONLY(F32), half_to_single, 8, 0, ONLY(F16)},
    {OP_CONVERT, 1, ONLY(F16), single_to_half, 10, 0, ONLY(F32)},
    {OP_CONVERT, 2, ONLY(F16X2), singles_to_halves, 20, 0, ONLY(F32)},
    {OP_CONVERT, 1, ONLY(BF16), single_to_bfloat, 6, 0, ONLY(F32)},
    {0},
};
