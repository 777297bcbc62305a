/* setp, set, slct and testp. */
#include "runner/emulator/operations/operations.h"
#include "runner/emulator/operations/real.h"

static enum outcome compare(enum type type, uint64_t a, uint64_t b, unsigned flags)
{
    if (type_is_real(type)) {
        double x = real_unpack(type, a, flags);
        double y = real_unpack(type, b, flags);

        if (isunordered(x, y))
            return OUTCOME_UNORDERED;
        if (x == y)
            return OUTCOME_EQUAL;
        return x < y ? OUTCOME_LESS : OUTCOME_GREATER;
    }

    if (a == b)
        return OUTCOME_EQUAL;
    return (type_is_signed(type) ? (int64_t)a < (int64_t)b : a < b) ? OUTCOME_LESS
                                                                    : OUTCOME_GREATER;
}

static bool combine(enum operation operation, bool holds, bool other)
{
    switch (operation) {
    case OP_COMPARE_AND:
        return holds && other;
    case OP_COMPARE_OR:
        return holds || other;
    case OP_COMPARE_XOR:
        return holds != other;
    default:
        return holds;
    }
}

static bool test(const struct instruction *instruction, uint64_t bits)
{
    int kind = instruction->type == TYPE_F64 ? fpclassify(double_from_bits(bits))
                                             : fpclassify(float_from_bits(bits));

    switch (instruction->operation) {
    case OP_TEST_FINITE:
        return kind != FP_INFINITE && kind != FP_NAN;
    case OP_TEST_INFINITE:
        return kind == FP_INFINITE;
    case OP_TEST_NUMBER:
        return kind != FP_NAN;
    case OP_TEST_NAN:
        return kind == FP_NAN;
    case OP_TEST_NORMAL:
        return kind == FP_NORMAL || kind == FP_ZERO;
    default:
        return kind == FP_SUBNORMAL;
    }
}

static void evaluate_comparison(const struct instruction *instruction, const uint64_t *in,
                                uint64_t *out)
{
    enum type type = instruction_sources(instruction)->type;
    enum type result_type = real_element(instruction->operands->type);
    enum type element = real_element(type);
    bool is_pair = element != type;
    bool holds = compare(element, in[0], in[1], instruction->flags) & instruction->comparison;

    /* The second result is for the high halves of pairs, and otherwise the opposite of the first.
     */
    bool second = !holds;
    if (is_pair)
        second = compare(element, in[0] >> 16, in[1] >> 16, instruction->flags) &
                 instruction->comparison;

    out[0] = combine(instruction->operation, holds, in[2]);
    out[1] = combine(instruction->operation, second, in[2]);
    if (result_type == TYPE_PRED)
        return;

    uint64_t truth =
        type_is_real(result_type) ? real_pack(result_type, 1, ROUND_NEAREST, 0) : UINT64_MAX;
    if (is_pair)
        out[0] = (out[0] ? truth & 0xffff : 0) | (out[1] ? truth << 16 : 0);
    else
        out[0] = out[0] ? truth : 0;
}

void compare_evaluate(const struct instruction *instruction, const uint64_t *in, uint64_t *out)
{
    if (instruction->operation == OP_SELECT_BY_SIGN) {
        enum outcome sign = compare(instruction->source_type, in[2], 0, instruction->flags);

        out[0] = sign & (OUTCOME_EQUAL | OUTCOME_GREATER) ? in[0] : in[1];
    } else if (instruction->operation >= OP_TEST_FINITE) {
        out[0] = test(instruction, in[0]);
    } else {
        evaluate_comparison(instruction, in, out);
    }
}
