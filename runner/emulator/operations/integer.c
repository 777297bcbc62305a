/* Integer arithmetic. A multiplication adds its third source, which only mad has. */
#include "runner/emulator/operations/operations.h"

static bool is_less(enum type type, uint64_t a, uint64_t b)
{
    return type_is_signed(type) ? (int64_t)a < (int64_t)b : a < b;
}

static uint64_t multiply_high(enum type type, uint64_t a, uint64_t b)
{
    if (type_is_signed(type))
        return (uint64_t)((__int128)(int64_t)a * (int64_t)b >> type_bits(type));
    return (uint64_t)((unsigned __int128)a * b >> type_bits(type));
}

static uint64_t low_24_bits(enum type type, uint64_t value)
{
    return type_is_signed(type) ? (uint64_t)((int64_t)(value << 40) >> 40) : value & 0xffffff;
}

/* PTX leaves division by zero to the machine, and it must not trap. */
static uint64_t divide(enum type type, uint64_t a, uint64_t b, bool wants_remainder)
{
    if (b == 0)
        return UINT64_MAX;
    if (!type_is_signed(type))
        return wants_remainder ? a % b : a / b;
    if (b == UINT64_MAX)
        return wants_remainder ? 0 : -a;
    return wants_remainder ? (int64_t)a % (int64_t)b : (int64_t)a / (int64_t)b;
}

static uint64_t dot_product(const struct instruction *instruction, uint64_t a, uint64_t b)
{
    unsigned count = instruction->operation == OP_DOT_4 ? 4 : 2;
    enum type a_part = (type_is_signed(instruction->type) ? TYPE_S8 : TYPE_U8) + (count == 2);
    enum type b_part = type_is_signed(instruction->source_type) ? TYPE_S8 : TYPE_U8;
    uint64_t sum = 0;

    if (instruction->operation == OP_DOT_2_HIGH)
        b >>= 16;
    for (unsigned i = 0; i < count; i++)
        sum +=
            type_extend(a_part, a >> (i * type_bits(a_part))) * type_extend(b_part, b >> (i * 8));
    return sum;
}

static uint64_t compute(const struct instruction *instruction, uint64_t a, uint64_t b, uint64_t c)
{
    enum type type = instruction->type;

    switch (instruction->operation) {
    case OP_ADD:
        return a + b;
    case OP_SUBTRACT:
        return a - b;
    case OP_MULTIPLY:
    case OP_MULTIPLY_WIDE:
        return a * b + c;
    case OP_MULTIPLY_HIGH:
        return multiply_high(type, a, b) + c;
    case OP_MULTIPLY_24:
        return low_24_bits(type, a) * low_24_bits(type, b) + c;
    case OP_MULTIPLY_24_HIGH:
        return type_extend(type, low_24_bits(type, a) * low_24_bits(type, b) >> 16) + c;
    case OP_DIVIDE:
    case OP_REMAINDER:
        return divide(type, a, b, instruction->operation == OP_REMAINDER);
    case OP_ABSOLUTE:
        return (int64_t)a < 0 ? -a : a;
    case OP_NEGATE:
        return -a;
    case OP_MINIMUM:
        return is_less(type, a, b) ? a : b;
    case OP_MAXIMUM:
        return is_less(type, a, b) ? b : a;
    case OP_DIFFERENCE:
        return (is_less(type, a, b) ? b - a : a - b) + c;
    case OP_VIDEO_2:
    case OP_VIDEO_4:
        return video_compute(instruction, a, b, c);
    default:
        return dot_product(instruction, a, b) + c;
    }
}

void integer_evaluate(const struct instruction *instruction, const uint64_t *in, uint64_t *out)
{
    out[0] = compute(instruction, in[0], in[1], in[2]);

    if (!(instruction->flags & FLAG_SATURATE) || instruction->operands->type != TYPE_S32)
        return;
    if ((int64_t)out[0] > INT32_MAX)
        out[0] = INT32_MAX;
    if ((int64_t)out[0] < INT32_MIN)
        out[0] = (uint64_t)INT32_MIN;
}

void carry_evaluate(const struct instruction *instruction, const uint64_t *in, uint64_t *out)
{
    unsigned bits = type_bits(instruction->type);
    uint64_t mask = UINT64_MAX >> (64 - bits);
    unsigned __int128 total;

    if (instruction->operation == OP_ADD) {
        total = (unsigned __int128)(in[0] & mask) + (in[1] & mask) + in[2];
    } else if (instruction->operation == OP_SUBTRACT) {
        /* The flag is set when there is no borrow. PTX does not say so, but nvcc's own 128-bit
         * division passes it from a subc to an addc. */
        uint64_t carry = instruction->source_count == 3 ? in[2] : 1;

        total = (unsigned __int128)(in[0] & mask) + (~in[1] & mask) + carry;
    } else {
        uint64_t product = compute(instruction, in[0], in[1], 0);

        total = (unsigned __int128)(product & mask) + (in[2] & mask) + in[3];
    }

    out[0] = (uint64_t)total;
    out[1] = (uint64_t)(total >> bits) & 1;
}
