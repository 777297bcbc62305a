/* Elements of buffers. This header is compiled as C and as CUDA, so that both referees read and
 * write them in the same way. */
#pragma once

#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __CUDACC__
#define PORTABLE static inline __device__
#define PORTABLE_TABLE static const __constant__
#else
#define PORTABLE static inline
#define PORTABLE_TABLE static const
#endif

enum element_type {
    ELEMENT_F16,
    ELEMENT_F32,
    ELEMENT_F64,
    ELEMENT_I8,
    ELEMENT_I16,
    ELEMENT_I32,
    ELEMENT_I64,
    ELEMENT_U8,
    ELEMENT_U16,
    ELEMENT_U32,
    ELEMENT_U64,
    ELEMENT_TYPE_COUNT,
};

enum element_kind {
    ELEMENT_FLOAT, /* laid out as IEEE 754 has it, with infinities and NaN */
    ELEMENT_SIGNED,
    ELEMENT_UNSIGNED,
};

#define SPELLING_LIMIT 10

struct element_info {
    enum element_kind kind;
    uint32_t size;
    int digits;        /* binary, as in numeric_limits: of a significand, or all but a sign */
    const char *dtype; /* as PyTorch and NumPy name it */
    const char *spellings[SPELLING_LIMIT]; /* in C; the spare ones are NULL */
    const char *tolerance;                 /* of a float: what a new problem starts with */
    const char *header;                    /* that declares it, if CUDA has one for it */
};

/* One row for each element type, in the order of the enum. */
// clang-format off
PORTABLE_TABLE struct element_info element_types[ELEMENT_TYPE_COUNT] = {
    {ELEMENT_FLOAT,    2, 11, "float16", {"half", "__half"}, "{atol: 1e-3, rtol: 2e-3}",
                                         "cuda_fp16.h"},
    {ELEMENT_FLOAT,    4, 24, "float32", {"float"}, "{atol: 1e-6, rtol: 1e-5}"},
    {ELEMENT_FLOAT,    8, 53, "float64", {"double"}, "{atol: 1e-14, rtol: 1e-13}"},
    {ELEMENT_SIGNED,   1,  7, "int8",    {"int8_t", "signed char", "char"}},
    {ELEMENT_SIGNED,   2, 15, "int16",   {"int16_t", "short", "short int", "signed short"}},
    {ELEMENT_SIGNED,   4, 31, "int32",   {"int32_t", "int", "signed", "signed int"}},
    {ELEMENT_SIGNED,   8, 63, "int64",   {"int64_t", "long", "long int", "long long",
                                          "long long int", "ptrdiff_t"}},
    {ELEMENT_UNSIGNED, 1,  8, "uint8",   {"uint8_t", "unsigned char"}},
    {ELEMENT_UNSIGNED, 2, 16, "uint16",  {"uint16_t", "unsigned short", "unsigned short int"}},
    {ELEMENT_UNSIGNED, 4, 32, "uint32",  {"uint32_t", "unsigned", "unsigned int"}},
    {ELEMENT_UNSIGNED, 8, 64, "uint64",  {"uint64_t", "size_t", "unsigned long",
                                          "unsigned long int", "unsigned long long",
                                          "unsigned long long int", "long unsigned",
                                          "long unsigned int"}},
};
// clang-format on

/* An element travels as its bits, in the low end of a uint64_t. */
union element_bits {
    uint64_t bits;
    float f32;
    double f64;
};

PORTABLE bool element_is_float(uint32_t type)
{
    return element_types[type].kind == ELEMENT_FLOAT;
}

PORTABLE bool element_is_signed(uint32_t type)
{
    return element_types[type].kind != ELEMENT_UNSIGNED;
}

PORTABLE uint32_t element_size(uint32_t type)
{
    return element_types[type].size;
}

/* A float that C has no type for, such as half. */
PORTABLE bool element_is_narrow_float(uint32_t type)
{
    return element_is_float(type) && element_size(type) < sizeof(float);
}

/* An integer type's values lie from the first of these to just below the second. */
PORTABLE double integer_lowest(uint32_t type)
{
    return element_is_signed(type) ? -ldexp(1.0, element_types[type].digits) : 0;
}

PORTABLE double integer_limit(uint32_t type)
{
    return ldexp(1.0, element_types[type].digits);
}

/* Of a float's largest finite values. It is also the bias of the stored exponent. */
PORTABLE int float_top_exponent(uint32_t type)
{
    return (1 << (8 * (int)element_size(type) - element_types[type].digits - 1)) - 1;
}

PORTABLE uint64_t element_load(uint32_t size, const void *buffer, uint64_t index)
{
    switch (size) {
    case 1:
        return ((const uint8_t *)buffer)[index];
    case 2:
        return ((const uint16_t *)buffer)[index];
    case 4:
        return ((const uint32_t *)buffer)[index];
    default:
        return ((const uint64_t *)buffer)[index];
    }
}

PORTABLE void element_store(uint32_t size, void *buffer, uint64_t index, uint64_t bits)
{
    switch (size) {
    case 1:
        ((uint8_t *)buffer)[index] = (uint8_t)bits;
        break;
    case 2:
        ((uint16_t *)buffer)[index] = (uint16_t)bits;
        break;
    case 4:
        ((uint32_t *)buffer)[index] = (uint32_t)bits;
        break;
    default:
        ((uint64_t *)buffer)[index] = bits;
    }
}

PORTABLE double narrow_float_to_number(uint32_t type, uint64_t bits)
{
    int places = element_types[type].digits - 1;
    int bias = float_top_exponent(type);
    int exponent = (int)(bits >> places) & (2 * bias + 1);
    double fraction = ldexp((double)(bits & ((1U << places) - 1)), -places);
    double magnitude = exponent == 0          ? ldexp(fraction, 1 - bias)
                       : exponent <= 2 * bias ? ldexp(1 + fraction, exponent - bias)
                       : fraction == 0        ? INFINITY
                                              : NAN;

    return bits >> (8 * element_size(type) - 1) & 1 ? -magnitude : magnitude;
}

/* Rounds to the nearest, ties to even. */
PORTABLE uint64_t narrow_float_from_number(uint32_t type, double number)
{
    int places = element_types[type].digits - 1;
    int bias = float_top_exponent(type);
    uint64_t infinity = (uint64_t)(2 * bias + 1) << places;
    uint64_t sign = signbit(number) ? 1U << (8 * element_size(type) - 1) : 0;
    double magnitude = fabs(number);

    if (isnan(number))
        return infinity | 1U << (places - 1);
    if (magnitude >= ldexp(2.0, bias))
        return sign | infinity;

    /* A significand that rounds up to 2 carries into the exponent, as far as infinity. */
    int exponent = magnitude < ldexp(1.0, 1 - bias) ? 1 - bias : ilogb(magnitude);
    uint64_t significand = (uint64_t)rint(ldexp(magnitude, places - exponent));
    return sign | (((uint64_t)(exponent + bias - 1) << places) + significand);
}

PORTABLE double element_to_number(uint32_t type, uint64_t bits)
{
    union element_bits element = {bits};
    uint32_t unused = 64 - 8 * element_size(type);

    if (element_is_narrow_float(type))
        return narrow_float_to_number(type, bits);
    if (element_is_float(type))
        return element_size(type) == sizeof(float) ? element.f32 : element.f64;
    return element_is_signed(type) ? (double)((int64_t)(bits << unused) >> unused) : (double)bits;
}

/* For an integer type, the number must be whole and within its range. */
PORTABLE uint64_t element_from_number(uint32_t type, double number)
{
    union element_bits element = {0};

    if (element_is_narrow_float(type))
        return narrow_float_from_number(type, number);
    if (!element_is_float(type))
        return element_is_signed(type) ? (uint64_t)(int64_t)number : (uint64_t)number;

    if (element_size(type) == sizeof(float))
        element.f32 = (float)number;
    else
        element.f64 = number;
    return element.bits;
}
