/* PTX's types and state spaces. A value of any type travels as the low bits of a uint64_t. */
#pragma once

#include "runner/emulator/ptx/lexer.h"

#include <string.h>

/* Within each family of integers, a type is followed by the one twice as wide. */
enum type {
    TYPE_NONE,
    TYPE_PRED,
    TYPE_B1, /* this and the 4-bit types are only for the elements of a register */
    TYPE_B8,
    TYPE_B16,
    TYPE_B32,
    TYPE_B64,
    TYPE_U4,
    TYPE_U8,
    TYPE_U16,
    TYPE_U32,
    TYPE_U64,
    TYPE_S4,
    TYPE_S8,
    TYPE_S16,
    TYPE_S32,
    TYPE_S64,
    TYPE_F16,
    TYPE_BF16,
    TYPE_F16X2,
    TYPE_BF16X2,
    TYPE_TF32,
    TYPE_F32,
    TYPE_F64,
    TYPE_COUNT,
};

/* Sets of types. */
#define ONLY(type) (1U << TYPE_##type)
#define TYPES_UNSIGNED (ONLY(U16) | ONLY(U32) | ONLY(U64))
#define TYPES_SIGNED (ONLY(S16) | ONLY(S32) | ONLY(S64))
#define TYPES_INTEGER (TYPES_UNSIGNED | TYPES_SIGNED)
#define TYPES_BITS (ONLY(B16) | ONLY(B32) | ONLY(B64))
#define TYPES_BYTE (ONLY(B8) | ONLY(U8) | ONLY(S8))
#define TYPES_NIBBLE (ONLY(U4) | ONLY(S4))
#define TYPES_HALF (ONLY(F16) | ONLY(BF16) | ONLY(F16X2) | ONLY(BF16X2))
#define TYPES_FLOAT (ONLY(F32) | ONLY(F64))
#define TYPES_REAL (TYPES_HALF | TYPES_FLOAT)
#define TYPES_32 (ONLY(B32) | ONLY(U32) | ONLY(S32))
#define TYPES_64 (ONLY(B64) | ONLY(U64) | ONLY(S64))
#define TYPES_VALUE (TYPES_INTEGER | TYPES_BITS | TYPES_REAL)

enum space {
    SPACE_GENERIC,
    SPACE_GLOBAL,
    SPACE_CONST,
    SPACE_SHARED,
    SPACE_LOCAL,
    SPACE_PARAM,
    SPACE_REGISTER,
};

/* Each is false if the word names no such thing. */
bool type_from_name(struct token word, enum type *type);
bool space_from_name(struct token word, enum space *space);

/* The bits of a literal that is used as a value of the type. */
uint64_t literal_as(struct literal literal, enum type type);

static inline unsigned type_bits(enum type type)
{
    static const uint8_t bits[TYPE_COUNT] = {
        [TYPE_NONE] = 32, [TYPE_PRED] = 1,   [TYPE_B8] = 8,      [TYPE_B16] = 16,  [TYPE_B32] = 32,
        [TYPE_B64] = 64,  [TYPE_U8] = 8,     [TYPE_U16] = 16,    [TYPE_U32] = 32,  [TYPE_U64] = 64,
        [TYPE_S8] = 8,    [TYPE_S16] = 16,   [TYPE_S32] = 32,    [TYPE_S64] = 64,  [TYPE_F16] = 16,
        [TYPE_BF16] = 16, [TYPE_F16X2] = 32, [TYPE_BF16X2] = 32, [TYPE_TF32] = 32, [TYPE_F32] = 32,
        [TYPE_F64] = 64,  [TYPE_B1] = 1,     [TYPE_U4] = 4,      [TYPE_S4] = 4,
    };

    return bits[type];
}

static inline unsigned type_bytes(enum type type)
{
    return (type_bits(type) + 7) / 8;
}

static inline bool type_in(enum type type, uint32_t set)
{
    return set >> type & 1;
}

static inline bool type_is_signed(enum type type)
{
    return type >= TYPE_S4 && type <= TYPE_S64;
}

static inline bool type_is_real(enum type type)
{
    return type >= TYPE_F16;
}

/* Cuts a value to the type's width, and widens it again with its sign or with zeros. */
static inline uint64_t type_extend(enum type type, uint64_t value)
{
    unsigned spare = 64 - type_bits(type);

    value <<= spare;
    return type_is_signed(type) ? (uint64_t)((int64_t)value >> spare) : value >> spare;
}

static inline float float_from_bits(uint32_t bits)
{
    float value;

    memcpy(&value, &bits, sizeof value);
    return value;
}

static inline uint32_t float_to_bits(float value)
{
    uint32_t bits;

    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static inline double double_from_bits(uint64_t bits)
{
    double value;

    memcpy(&value, &bits, sizeof value);
    return value;
}

static inline uint64_t double_to_bits(double value)
{
    uint64_t bits;

    memcpy(&bits, &value, sizeof bits);
    return bits;
}
