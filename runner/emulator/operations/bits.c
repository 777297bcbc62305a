/* Moves, logic, shifts and bit fields. */
#include "runner/emulator/operations/operations.h"

static uint64_t low_mask(uint64_t bits)
{
    return bits >= 64 ? UINT64_MAX : (1ULL << bits) - 1;
}

/* A position or a width of up to 32, which either stops there or wraps round. */
static unsigned amount(const struct instruction *instruction, uint64_t value)
{
    if (instruction->flags & FLAG_CLAMP)
        return value < 32 ? value : 32;
    return value & 31;
}

static uint64_t look_up(uint64_t a, uint64_t b, uint64_t c, uint64_t table)
{
    uint64_t result = 0;

    for (unsigned entry = 0; entry < 8; entry++) {
        if (table >> entry & 1)
            result |= (entry & 4 ? a : ~a) & (entry & 2 ? b : ~b) & (entry & 1 ? c : ~c);
    }
    return result;
}

static uint64_t shift_right(enum type type, uint64_t value, uint64_t distance)
{
    if (type_is_signed(type))
        return (uint64_t)((int64_t)value >> (distance < 64 ? distance : 63));
    return distance < 64 ? value >> distance : 0;
}

/* The highest bit that differs from the sign. */
static uint64_t find_bit(const struct instruction *instruction, uint64_t value)
{
    if (type_is_signed(instruction->type) && (int64_t)value < 0)
        value = ~value;
    if (value == 0)
        return UINT32_MAX;

    unsigned position = 63 - __builtin_clzll(value);
    return instruction->operation == OP_FIND_SHIFT ? type_bits(instruction->type) - 1 - position
                                                   : position;
}

static uint64_t find_nth(uint32_t mask, uint32_t base, int64_t offset)
{
    int step = offset < 0 ? -1 : 1;
    int64_t remaining = offset * step;

    if (offset == 0)
        return base < 32 && (mask >> base & 1) ? base : UINT32_MAX;

    for (uint32_t position = base; position < 32; position += step) {
        if ((mask >> position & 1) && --remaining == 0)
            return position;
    }
    return UINT32_MAX;
}

static uint64_t reverse(uint64_t value, unsigned bits)
{
    value = __builtin_bswap64(value);
    value = (value & 0x0f0f0f0f0f0f0f0f) << 4 | (value >> 4 & 0x0f0f0f0f0f0f0f0f);
    value = (value & 0x3333333333333333) << 2 | (value >> 2 & 0x3333333333333333);
    value = (value & 0x5555555555555555) << 1 | (value >> 1 & 0x5555555555555555);
    return value >> (64 - bits);
}

static uint64_t extract(enum type type, uint64_t value, unsigned position, unsigned length)
{
    uint64_t field = shift_right(type, value, position) & low_mask(length);

    if (type_is_signed(type) && length > 0 && length < 64 && (field >> (length - 1) & 1))
        field |= ~low_mask(length);
    return field;
}

static uint64_t insert(uint64_t field, uint64_t value, unsigned position, unsigned length)
{
    if (position >= 64)
        return value;

    uint64_t mask = low_mask(length) << position;
    return (value & ~mask) | (field << position & mask);
}

static uint64_t permute(enum permutation mode, uint64_t bytes, uint64_t control)
{
    static const uint16_t named[][4] = {
        [PERMUTE_FORWARD] = {0x3210, 0x4321, 0x5432, 0x6543},
        [PERMUTE_BACKWARD] = {0x5670, 0x6701, 0x7012, 0x0123},
        [PERMUTE_REPLICATE_8] = {0x0000, 0x1111, 0x2222, 0x3333},
        [PERMUTE_CLAMP_LEFT] = {0x3210, 0x3211, 0x3222, 0x3333},
        [PERMUTE_CLAMP_RIGHT] = {0x0000, 0x1110, 0x2210, 0x3210},
        [PERMUTE_REPLICATE_16] = {0x1010, 0x3232, 0x1010, 0x3232},
    };
    uint64_t selectors = mode == PERMUTE_BY_NIBBLES ? control : named[mode][control % 4];
    uint64_t result = 0;

    for (unsigned i = 0; i < 4; i++) {
        unsigned selector = selectors >> (4 * i) & 15;
        uint64_t byte = bytes >> (8 * (selector & 7)) & 0xff;

        if (selector & 8)
            byte = byte & 0x80 ? 0xff : 0;
        result |= byte << (8 * i);
    }
    return result;
}

static uint64_t compute_field(const struct instruction *instruction, const uint64_t *in)
{
    enum type type = instruction->type;

    switch (instruction->operation) {
    case OP_FUNNEL_LEFT:
        return (in[1] << 32 | in[0]) << amount(instruction, in[2]) >> 32;
    case OP_FUNNEL_RIGHT:
        return (in[1] << 32 | in[0]) >> amount(instruction, in[2]);
    case OP_POPULATION:
        return __builtin_popcountll(in[0]);
    case OP_LEADING_ZEROS:
        return in[0] ? __builtin_clzll(in[0]) - (64 - type_bits(type)) : type_bits(type);
    case OP_FIND_BIT:
    case OP_FIND_SHIFT:
        return find_bit(instruction, in[0]);
    case OP_FIND_NTH:
        return find_nth(in[0], in[1], (int32_t)in[2]);
    case OP_REVERSE:
        return reverse(in[0], type_bits(type));
    case OP_EXTRACT:
        return extract(type, in[0], in[1] & 0xff, in[2] & 0xff);
    case OP_INSERT:
        return insert(in[0], in[1], in[2] & 0xff, in[3] & 0xff);
    case OP_MASK:
        return low_mask(amount(instruction, in[1])) << amount(instruction, in[0]);
    case OP_EXTEND:
        return extract(type, in[0], 0, amount(instruction, in[1]));
    default:
        return permute(instruction->mode, in[1] << 32 | in[0], in[2]);
    }
}

static uint64_t compute(const struct instruction *instruction, const uint64_t *in)
{
    uint64_t sign = 1ULL << (type_bits(instruction->type) - 1);

    switch (instruction->operation) {
    case OP_MOVE:
        return in[0];
    case OP_SELECT:
        return in[2] ? in[0] : in[1];
    case OP_COPY_SIGN:
        return (in[0] & sign) | (in[1] & ~sign);
    case OP_AND:
        return in[0] & in[1];
    case OP_OR:
        return in[0] | in[1];
    case OP_XOR:
        return in[0] ^ in[1];
    case OP_NOT:
        return ~in[0];
    case OP_LOGICAL_NOT:
        return in[0] == 0;
    case OP_LOOK_UP:
        return look_up(in[0], in[1], in[2], in[3]);
    case OP_SHIFT_LEFT:
        return in[1] < 64 ? in[0] << in[1] : 0;
    case OP_SHIFT_RIGHT:
        return shift_right(instruction->type, in[0], in[1]);
    default:
        return compute_field(instruction, in);
    }
}

void bits_evaluate(const struct instruction *instruction, const uint64_t *in, uint64_t *out)
{
    unsigned bits = type_bits(instruction->type);

    if (instruction->operation == OP_PACK) {
        out[0] = 0;
        for (unsigned i = 0; i < instruction->source_count; i++)
            out[0] |= in[i] << (i * bits / instruction->source_count);
    } else if (instruction->operation == OP_UNPACK) {
        for (unsigned i = 0; i < instruction->destination_count; i++)
            out[i] = in[0] >> (i * bits / instruction->destination_count);
    } else {
        out[0] = compute(instruction, in);
    }
}
