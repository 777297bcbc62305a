/* Runs any arithmetic instruction, one lane after another. */
#include "runner/emulator/operations/operations.h"
#include "runner/emulator/state/state.h"

#ifdef __x86_64__
#include <xmmintrin.h>

/* fesetround would set the x87 unit's mode too, which is slow and has no effect here. */
void rounding_set(enum rounding rounding)
{
    static const unsigned modes[] = {
        [ROUND_NEAREST] = _MM_ROUND_NEAREST, [ROUND_ZERO] = _MM_ROUND_TOWARD_ZERO,
        [ROUND_DOWN] = _MM_ROUND_DOWN,       [ROUND_UP] = _MM_ROUND_UP,
        [ROUND_AWAY] = _MM_ROUND_NEAREST,
    };

    _mm_setcsr(_MM_MASK_MASK | _MM_EXCEPT_MASK | modes[rounding]);
}
#else
#include <fenv.h>

void rounding_set(enum rounding rounding)
{
    static const int modes[] = {
        [ROUND_NEAREST] = FE_TONEAREST, [ROUND_ZERO] = FE_TOWARDZERO, [ROUND_DOWN] = FE_DOWNWARD,
        [ROUND_UP] = FE_UPWARD,         [ROUND_AWAY] = FE_TONEAREST,
    };

    fesetround(modes[rounding]);
}
#endif

static unsigned steps_per_lane(const struct instruction *instruction)
{
    if (instruction->operation == OP_VIDEO_2 || instruction->operation == OP_VIDEO_4)
        return 30;
    if (instruction->family != FAMILY_REAL && instruction->family != FAMILY_CONVERT &&
        instruction->family != FAMILY_COMPARE)
        return 12;
    if (instruction->type == TYPE_F16X2 || instruction->type == TYPE_BF16X2)
        return 50;
    return instruction->operation >= OP_SINE && instruction->operation <= OP_TANH ? 45 : 24;
}

static evaluator *const evaluators[] = {
    [FAMILY_INTEGER] = integer_evaluate, [FAMILY_CARRY] = carry_evaluate,
    [FAMILY_BITS] = bits_evaluate,       [FAMILY_REAL] = real_evaluate,
    [FAMILY_COMPARE] = compare_evaluate, [FAMILY_CONVERT] = convert_evaluate,
};

void scalar_evaluate(const struct instruction *instruction, const uint64_t *in, uint64_t *out)
{
    if (instruction->rounding != ROUND_NEAREST)
        rounding_set(instruction->rounding);
    evaluators[instruction->family](instruction, in, out);
    if (instruction->rounding != ROUND_NEAREST)
        rounding_set(ROUND_NEAREST);
}

bool scalar_run(struct warp *warp, const struct instruction *instruction, uint32_t lanes)
{
    evaluator *evaluate = evaluators[instruction->family];
    const struct operand *sources = instruction_sources(instruction);
    uint64_t in[VALUE_LIMIT] = {0};
    uint64_t out[VALUE_LIMIT] = {0};

    if (instruction->rounding != ROUND_NEAREST)
        rounding_set(instruction->rounding);

    for (uint32_t rest = lanes; rest; rest &= rest - 1) {
        unsigned lane = first_lane(rest);

        for (unsigned i = 0; i < instruction->source_count; i++)
            in[i] = lane_read(warp, &sources[i], lane);
        evaluate(instruction, in, out);
        for (unsigned i = 0; i < instruction->destination_count; i++)
            lane_write(warp, &instruction->operands[i], lane, out[i]);
    }

    if (instruction->rounding != ROUND_NEAREST)
        rounding_set(ROUND_NEAREST);

    warp->block->steps += count_lanes(lanes) * steps_per_lane(instruction);
    return true;
}
