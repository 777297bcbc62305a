/* Real numbers of every width, as doubles and back. */
#pragma once

#include "runner/emulator/program/program.h"

#include <math.h>

/* The NaN that a GPU's single-precision arithmetic always gives. */
#define CANONICAL_NAN 0x7fffffffU

/* What double-precision arithmetic gives for an invalid operation, and what makes a NaN quiet. */
#define INVALID_DOUBLE 0xfff8000000000000ULL
#define QUIET_DOUBLE_BIT (1ULL << 51)

/* Exact. With FLAG_FTZ, a subnormal of less than 64 bits becomes a zero. */
double real_unpack(enum type type, uint64_t bits, unsigned flags);

/* Rounds to the type, after any FLAG_SATURATE and FLAG_RELU. To TYPE_F32 it rounds as the host's
 * mode says, and to narrower types as `rounding` does. */
uint64_t real_pack(enum type type, double value, enum rounding rounding, unsigned flags);

/* The type of each half of a packed pair; any other type is its own element. */
static inline enum type real_element(enum type type)
{
    if (type == TYPE_F16X2)
        return TYPE_F16;
    return type == TYPE_BF16X2 ? TYPE_BF16 : type;
}

/* Two to the power of x, within 1e-9 of the truth for results in a float's range, and NaN for NaN.
 * It has no branches or calls, so a loop over lanes can be vectorised, and it gives the same bits
 * on every host. */
static inline double real_exp2(float x)
{
    const double rounder = 0x1.8p52;

    x = x < -200.0F ? -200.0F : x;
    x = x > 200.0F ? 200.0F : x;

    /* Adding the rounder leaves the nearest integer in the low bits. */
    double shifted = x + rounder;
    double t = (x - (shifted - rounder)) * M_LN2;
    double series = 1.0 / 40320;

    series = series * t + 1.0 / 5040;
    series = series * t + 1.0 / 720;
    series = series * t + 1.0 / 120;
    series = series * t + 1.0 / 24;
    series = series * t + 1.0 / 6;
    series = series * t + 1.0 / 2;
    series = series * t + 1.0;
    series = series * t + 1.0;
    return series * double_from_bits((double_to_bits(shifted) + 1023) << 52);
}
