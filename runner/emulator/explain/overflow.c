#include "runner/emulator/explain/overflow.h"

#include "base/memory.h"
#include "runner/emulator/explain/marks.h"
#include "runner/emulator/state/state.h"

#include <stdlib.h>

/* What has not settled by then is taken to be an index. */
#define PASS_LIMIT 8

/* A hash multiplies by a large odd constant, and no size is one. */
#define LEAST_HASH_FACTOR (1 << 20)

static bool gives_data(const struct instruction *instruction)
{
    return instruction->is_on_data || instruction->family == FAMILY_ATOMIC ||
           instruction->family == FAMILY_MATRIX ||
           (instruction->operation == OP_LOAD && instruction->space <= SPACE_SHARED &&
            instruction->space != SPACE_CONST);
}

void overflow_trace(struct function *function, uint32_t register_count)
{
    AUTO_FREE bool *holds_data = xcalloc(register_count, sizeof *holds_data);
    bool has_changed = true;

    for (int pass = 0; has_changed && pass < PASS_LIMIT; pass++) {
        has_changed = false;
        for (uint32_t i = 0; i < function->instruction_count; i++) {
            struct instruction *instruction = &function->instructions[i];
            unsigned count = instruction->destination_count + instruction->source_count;

            for (unsigned j = count; j-- > 0;) {
                const struct operand *operand = &instruction->operands[j];

                if (!operand->type || operand->bank != BANK_REGISTERS)
                    continue;
                if (j >= instruction->destination_count)
                    instruction->is_on_data |= holds_data[operand->row];
                else if (gives_data(instruction) && !holds_data[operand->row])
                    has_changed = holds_data[operand->row] = true;
            }
        }
    }
}

static bool is_of_indices(const struct warp *warp, const struct instruction *instruction)
{
    for (unsigned i = 0; i < instruction->source_count; i++) {
        const struct operand *source = &instruction_sources(instruction)[i];
        int64_t value = (int32_t)lane_read(warp, source, 0);

        if (source->bank == BANK_CONSTANTS && value % 2 != 0 && llabs(value) > LEAST_HASH_FACTOR)
            return false;
    }
    return !instruction->is_on_data && warp_line(warp, instruction) != 0;
}

static bool may_overflow(const struct instruction *instruction)
{
    if (type_bits(instruction->type) != 32 || instruction->flags & FLAG_SATURATE)
        return false;
    if (instruction->family == FAMILY_BITS)
        return instruction->operation == OP_SHIFT_LEFT;
    return instruction->family == FAMILY_INTEGER && instruction->operation <= OP_MULTIPLY;
}

static int64_t exact_result(const struct warp *warp, const struct instruction *instruction,
                            unsigned lane)
{
    int64_t values[3] = {0};

    for (unsigned i = 0; i < instruction->source_count && i < 3; i++)
        values[i] = (int32_t)lane_read(warp, &instruction_sources(instruction)[i], lane);

    switch (instruction->operation) {
    case OP_ADD:
        return values[0] + values[1];
    case OP_SUBTRACT:
        return values[0] - values[1];
    case OP_SHIFT_LEFT:
        return values[1] >= 0 && values[1] < 31 ? values[0] * (1LL << values[1]) : 0;
    default:
        return values[0] * values[1] + values[2];
    }
}

void overflow_check(struct warp *warp, const struct instruction *instruction, uint32_t lanes)
{
    if (!may_overflow(instruction))
        return;

    for (uint32_t rest = lanes & ~marks_lanes(warp, instruction->operands); rest;
         rest &= rest - 1) {
        unsigned lane = first_lane(rest);
        struct origin origin = {.value = exact_result(warp, instruction, lane),
                                .line = warp_line(warp, instruction),
                                .thread = warp->index * WARP_SIZE + lane,
                                .kind = ORIGIN_OVERFLOW,
                                .is_of_indices = is_of_indices(warp, instruction)};

        if (origin.value != (int32_t)origin.value)
            marks_set(warp, instruction->operands, lane,
                      origins_share(&warp->block->origins, origin));
    }
}

bool overflow_survives(const struct origin *origin, const struct instruction *instruction,
                       const struct operand *source)
{
    if (origin->kind != ORIGIN_OVERFLOW || source->type == TYPE_PRED)
        return true;

    /* A hash is cut down to size on purpose, and bits that become a real were never a number. */
    if (instruction->operation == OP_AND || instruction->operation == OP_XOR ||
        instruction->operation == OP_SHIFT_RIGHT || type_is_real(instruction->type))
        return false;
    return source->type != TYPE_U32 || origin->value != (uint32_t)origin->value ||
           instruction->operation == OP_MOVE;
}

void overflow_describe(struct text *text, const struct origin *origin)
{
    text_format(text, "computes %s%s, which overflows a 32-bit integer",
                origin->value < 0 ? "-" : "", count_label(llabs(origin->value)).text);
}
