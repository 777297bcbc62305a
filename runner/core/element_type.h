/* Elements of buffers. This header is compiled as C and as CUDA, so that both referees read and
 * write them in the same way. */
#pragma once

#include <math.h>
#include <stdbool.h>
#include <stdint.h>

#ifdef __CUDACC__
#define PORTABLE static inline __device__
#else
#define PORTABLE static inline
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
};

/* An element travels as its bits, in the low end of a uint64_t. */
union element_bits {
    uint64_t bits;
    float f32;
    double f64;
};

PORTABLE bool element_is_float(uint32_t type)
{
    return type <= ELEMENT_F64;
}

PORTABLE bool element_is_signed(uint32_t type)
{
    return type <= ELEMENT_I64;
}

PORTABLE uint32_t element_size(uint32_t type)
{
    return element_is_float(type) ? 2U << type : 1U << (type - ELEMENT_I8) % 4;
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

PORTABLE double half_to_number(uint64_t bits)
{
    int exponent = (int)(bits >> 10 & 0x1f);
    double fraction = (double)(bits & 0x3ff);
    double magnitude = exponent == 0   ? ldexp(fraction, -24)
                       : exponent < 31 ? ldexp(1024 + fraction, exponent - 25)
                       : fraction == 0 ? INFINITY
                                       : NAN;

    return bits & 0x8000 ? -magnitude : magnitude;
}

/* Rounds to the nearest, ties to even. */
PORTABLE uint64_t half_from_number(double number)
{
    uint64_t sign = signbit(number) ? 0x8000 : 0;
    double magnitude = fabs(number);

    if (isnan(number))
        return 0x7e00;
    if (magnitude >= 65520)
        return sign | 0x7c00;

    /* A fraction that rounds up to 2048 carries into the exponent. */
    int exponent = magnitude < 0x1p-14 ? -14 : ilogb(magnitude);
    uint64_t fraction = (uint64_t)rint(ldexp(magnitude, 10 - exponent));
    return sign | (((uint64_t)(exponent + 14) << 10) + fraction);
}

PORTABLE double element_to_number(uint32_t type, uint64_t bits)
{
    union element_bits element = {bits};
    uint32_t unused = 64 - 8 * element_size(type);

    switch (type) {
    case ELEMENT_F16:
        return half_to_number(bits);
    case ELEMENT_F32:
        return element.f32;
    case ELEMENT_F64:
        return element.f64;
    default:
        return element_is_signed(type) ? (double)((int64_t)(bits << unused) >> unused)
                                       : (double)bits;
    }
}

/* For an integer type, the number must be whole and within its range. */
PORTABLE uint64_t element_from_number(uint32_t type, double number)
{
    union element_bits element = {0};

    switch (type) {
    case ELEMENT_F16:
        return half_from_number(number);
    case ELEMENT_F32:
        element.f32 = (float)number;
        return element.bits;
    case ELEMENT_F64:
        element.f64 = number;
        return element.bits;
    default:
        return element_is_signed(type) ? (uint64_t)(int64_t)number : (uint64_t)number;
    }
}
