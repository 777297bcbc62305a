/* In the first half of the threads, the first two operands take every pair of edge values, and a
 * lone operand takes each edge value and its neighbours. The rest are random. */
#include "tests/differential/operands.h"

#include "base/memory.h"

#include <math.h>

#define SEED 0x6a75646765ULL
#define EDGE_COUNT 32
#define EDGE_THREADS (EDGE_COUNT * EDGE_COUNT)
#define NEIGHBOURS 7

/* Where conversions saturate, tie or change their kind of result. */
static const double landmarks[] = {
    2.5,      3.5,         127,     127.5,   128,      128.5,           255,         255.5,
    256,      2049,        32767,   32767.5, 32768,    65504,           65520,       65535,
    65535.5,  65536,       0x1p23,  0x1p24,  0x1p31,   0x1p32,          0x1p52,      0x1p53,
    0x1p63,   0x1p64,      0x1p126, 0x1p127, 0x1p128,  0x1.ffp127,      0x1.ffep127, 0x1.ffffffp127,
    0x1p-14,  0x1.ffcp-15, 0x1p-24, 0x1p-25, 0x1p-126, 0x1.fffffep-127, 0x1p-127,    0x1p-134,
    0x1p-149, 0x1p-150,    126,     149,     150,      0x1.002p0,       0x1.01p0,
};

static uint64_t next(uint64_t *state)
{
    *state += SEED;
    return scramble(*state);
}

static uint64_t sign_bit(const struct format *format)
{
    return 1ULL << (format->bits - 1);
}

static int bias_of(const struct format *format)
{
    return (1 << (format->bits - format->fraction_bits - 2)) - 1;
}

static uint64_t infinity_of(const struct format *format)
{
    return (2ULL * bias_of(format) + 1) << format->fraction_bits;
}

/* Rounds towards zero. */
static uint64_t encode(const struct format *format, double number)
{
    uint64_t sign = number < 0 ? sign_bit(format) : 0;
    int bias = bias_of(format);

    if (number == 0)
        return 0;

    int exponent = ilogb(number) > 1 - bias ? ilogb(number) : 1 - bias;
    if (exponent > bias)
        return sign | infinity_of(format);

    uint64_t significand = (uint64_t)ldexp(fabs(number), (int)format->fraction_bits - exponent);
    return sign | (((uint64_t)(exponent + bias - 1) << format->fraction_bits) + significand);
}

/* Odd indexes give negative numbers. Those from EDGE_COUNT on give the landmarks. */
static uint64_t real_edge(const struct format *format, unsigned index)
{
    uint64_t least_normal = 1ULL << format->fraction_bits;
    uint64_t one = bias_of(format) * least_normal;
    uint64_t infinity = infinity_of(format);
    uint64_t sign = index % 2 ? sign_bit(format) : 0;
    const uint64_t edges[EDGE_COUNT / 2] = {
        0,
        1,
        least_normal - 1,
        least_normal,
        least_normal + 1,
        one - (format->fraction_bits + 1) * least_normal, /* half of 1's last place */
        one - least_normal,
        one - 1,
        one,
        one + 1,
        one + least_normal / 2,
        one + least_normal,
        infinity - 1,
        infinity,
        infinity + 0x15,                     /* a signalling NaN */
        infinity + least_normal / 8 * 5 + 2, /* a quiet one */
    };

    if (index >= EDGE_COUNT)
        return sign | encode(format, landmarks[(index - EDGE_COUNT) / 2 % COUNT_OF(landmarks)]);
    return sign | edges[index / 2];
}

/* Odd indexes give complements. Those from EDGE_COUNT on give powers of two. */
static uint64_t integer_edge(const struct format *format, unsigned index)
{
    uint64_t top = sign_bit(format);
    const uint64_t edges[EDGE_COUNT / 2] = {
        0,
        1,
        2,
        7,
        0x7f,
        0x80,
        0xff,
        0x7fff,
        0x8000,
        0xffff,
        0x800000,
        0x80000000,
        top,
        top + 1,
        0x5555555555555555,
        0x807f01ff7f80ff00,
    };
    uint64_t edge = index < EDGE_COUNT ? edges[index / 2] : 1ULL << (index / 2 + 56) % 64;

    return index % 2 ? ~edge : edge;
}

static uint64_t edge_of(const struct format *format, unsigned index)
{
    return format->fraction_bits ? real_edge(format, index) : integer_edge(format, index);
}

/* Numbers whose last bits are zero make exact results and ties. */
static uint64_t random_real(const struct format *format, uint64_t *state)
{
    int bias = bias_of(format);
    const int centres[] = {bias, bias, bias, bias, bias + 20, bias - 16, 2, bias / 2};
    const int spreads[] = {2, 2, 8, bias, 46, 12, 3, 3};
    unsigned kind = next(state) % COUNT_OF(centres);
    int exponent = centres[kind] - spreads[kind] + (int)(next(state) % (2 * spreads[kind] + 1));
    uint64_t fraction = next(state) >> (64 - format->fraction_bits);

    if (next(state) % 2)
        fraction &= UINT64_MAX << next(state) % format->fraction_bits;
    exponent = exponent < 0 ? 0 : exponent % (2 * bias + 1);
    return (next(state) & sign_bit(format)) | (uint64_t)exponent << format->fraction_bits |
           fraction;
}

static uint64_t random_integer(const struct format *format, uint64_t *state)
{
    uint64_t bits = next(state) & format_mask(format);

    if (next(state) % 2)
        bits >>= next(state) % format->bits;
    if (next(state) % 4 == 0)
        bits &= UINT64_MAX << next(state) % format->bits;
    return next(state) % 2 ? ~bits : bits;
}

static uint64_t any_value(const struct variant *variant, unsigned index, unsigned thread,
                          uint64_t *state)
{
    const struct format *format = variant->values[index].format;
    bool is_matrix = variant->values[0].registers > 1 && variant->values[3].registers > 1;

    if (thread >= EDGE_THREADS || is_matrix || variant->values[index].registers > 1) {
        if (next(state) % 16 == 0)
            return edge_of(format, next(state) % EDGE_COUNT);
        return format->fraction_bits ? random_real(format, state) : random_integer(format, state);
    }

    if (variant->value_count == 2)
        return edge_of(format, thread / NEIGHBOURS) + thread % NEIGHBOURS - NEIGHBOURS / 2;
    if (index > 2)
        return edge_of(format, next(state) % EDGE_COUNT);
    return edge_of(format, index == 1 ? thread % EDGE_COUNT : thread / EDGE_COUNT);
}

/* A warp has one value, a stray among it, or three that differ in a high or a low bit. */
static uint64_t alike_value(const struct format *format, unsigned thread, uint64_t *state)
{
    uint64_t common = scramble(SEED + thread / 32);
    unsigned kind = thread / 32 % 3;

    if (kind == 0 || (kind == 1 && next(state) % 32 != 0))
        return common;
    return common ^ (const uint64_t[]) { 0, 1, sign_bit(format) }[next(state) % 3];
}

static uint64_t random_nibbles(const uint8_t *choices, unsigned count, uint64_t *state)
{
    uint64_t bits = 0;

    for (unsigned shift = 0; shift < 32; shift += 4)
        bits |= (uint64_t)choices[next(state) % count] << shift;
    return bits;
}

static uint64_t random_up_to(const struct format *format, double limit, uint64_t *state)
{
    return encode(format, ((double)(next(state) >> 11) * 0x1p-52 - 1) * limit);
}

static uint64_t make_element(const struct variant *variant, unsigned index, unsigned thread,
                             uint64_t *state)
{
    const struct format *format = variant->values[index].format;
    uint64_t bits;

    switch (variant->values[index].domain) {
    case DOMAIN_NONZERO:
        bits = any_value(variant, index, thread, state);
        return bits & format_mask(format) ? bits : 3;
    case DOMAIN_AMOUNT:
        return next(state) % 8 ? next(state) % 72 : edge_of(format, next(state) % EDGE_COUNT);
    case DOMAIN_ALIKE:
        return alike_value(format, thread, state);
    case DOMAIN_SMALL:
        bits = next(state) % 9 - 4;
        return format->fraction_bits ? encode(format, (double)(int64_t)bits) : bits;
    case DOMAIN_UNIT:
        return random_up_to(format, 1, state);
    case DOMAIN_TURN:
        return random_up_to(format, 2 * M_PI, state);
    case DOMAIN_TURNS:
        return random_up_to(format, 100 * M_PI, state);
    case DOMAIN_TWO_OF_FOUR:
        return random_nibbles((const uint8_t[]){0x4, 0x8, 0x9, 0xc, 0xd, 0xe}, 6, state);
    case DOMAIN_ONE_OF_TWO:
        return random_nibbles((const uint8_t[]){0x4, 0xe}, 2, state);
    default:
        return any_value(variant, index, thread, state);
    }
}

uint64_t operand_make(const struct variant *variant, unsigned index, unsigned thread,
                      unsigned register_number)
{
    const struct format *format = variant->values[index].format;
    uint64_t state = scramble(SEED + ((uint64_t)thread << 16 | index << 8 | register_number));
    uint64_t bits = make_element(variant, index, thread, &state) & format_mask(format);

    /* The high halves meet their edges in the threads where the low halves are random. */
    if (format->is_pair)
        bits |= (make_element(variant, index, thread ^ EDGE_THREADS, &state) & 0xffff) << 16;
    return bits;
}
