#include "runner/emulator/ptx/types.h"

#include "base/memory.h"

bool type_from_name(struct token word, enum type *type)
{
    static const char *const names[TYPE_COUNT] = {
        [TYPE_PRED] = "pred",   [TYPE_B8] = "b8",         [TYPE_B16] = "b16",
        [TYPE_B32] = "b32",     [TYPE_B64] = "b64",       [TYPE_U8] = "u8",
        [TYPE_U16] = "u16",     [TYPE_U32] = "u32",       [TYPE_U64] = "u64",
        [TYPE_S8] = "s8",       [TYPE_S16] = "s16",       [TYPE_S32] = "s32",
        [TYPE_S64] = "s64",     [TYPE_F16] = "f16",       [TYPE_BF16] = "bf16",
        [TYPE_F16X2] = "f16x2", [TYPE_BF16X2] = "bf16x2", [TYPE_TF32] = "tf32",
        [TYPE_F32] = "f32",     [TYPE_F64] = "f64",       [TYPE_B1] = "b1",
        [TYPE_U4] = "u4",       [TYPE_S4] = "s4",
    };

    for (enum type candidate = TYPE_PRED; candidate < TYPE_COUNT; candidate++) {
        if (token_is(word, names[candidate])) {
            *type = candidate;
            return true;
        }
    }
    return false;
}

bool space_from_name(struct token word, enum space *space)
{
    static const struct {
        const char *name;
        enum space space;
    } spaces[] = {
        {"global", SPACE_GLOBAL},      {"const", SPACE_CONST},       {"shared", SPACE_SHARED},
        {"shared::cta", SPACE_SHARED}, {"local", SPACE_LOCAL},       {"param", SPACE_PARAM},
        {"param::entry", SPACE_PARAM}, {"param::func", SPACE_PARAM}, {"reg", SPACE_REGISTER},
    };

    for (size_t i = 0; i < COUNT_OF(spaces); i++) {
        if (token_is(word, spaces[i].name)) {
            *space = spaces[i].space;
            return true;
        }
    }
    return false;
}

uint64_t literal_as(struct literal literal, enum type type)
{
    if (type == TYPE_PRED)
        return literal.bits ? UINT64_MAX : 0;

    if (literal.kind == LITERAL_DOUBLE && type_bits(type) == 32)
        return float_to_bits((float)double_from_bits(literal.bits));
    if (literal.kind == LITERAL_SINGLE && type == TYPE_F64)
        return double_to_bits(float_from_bits(literal.bits));
    if (literal.kind == LITERAL_INTEGER && type == TYPE_F32)
        return float_to_bits((float)(int64_t)literal.bits);
    if (literal.kind == LITERAL_INTEGER && type == TYPE_F64)
        return double_to_bits((double)(int64_t)literal.bits);
    return literal.bits;
}
