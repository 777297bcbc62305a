#include "runner/emulator/program/arrays.h"

#include "base/memory.h"

/* If the registers have not settled by then, no access is given an array. */
#define PASS_LIMIT 12

/* What a register holds, over all that write it. In between lie the arrays, numbered from 1. */
enum {
    HOLDS_NOTHING_YET = 0,
    HOLDS_NUMBER = UINT16_MAX - 1,
    HOLDS_ANYTHING = UINT16_MAX,
};

struct trace {
    const struct program *program;
    const uint64_t *constants;
    uint16_t *registers;
};

static uint16_t held_by(const struct trace *trace, const struct operand *operand)
{
    return operand->bank == BANK_REGISTERS ? trace->registers[operand->row] : HOLDS_NUMBER;
}

static uint16_t either(uint16_t left, uint16_t right)
{
    if (left == HOLDS_NOTHING_YET || left == right)
        return right;
    return right == HOLDS_NOTHING_YET ? left : HOLDS_ANYTHING;
}

/* The first constant is the start of dynamic shared memory, which is not yet known. */
static uint16_t find_array(const struct trace *trace, const struct operand *address)
{
    const struct program *program = trace->program;
    uint64_t offset = trace->constants[address->row / 2];
    uint32_t low = 0;
    uint32_t high = program->shared_variable_count;

    while (low < high) {
        uint32_t middle = (low + high) / 2;

        if (program->shared_variables[middle].offset < offset)
            low = middle + 1;
        else
            high = middle;
    }

    bool is_found = address->row != 0 && low < program->shared_variable_count &&
                    program->shared_variables[low].offset == offset;
    return is_found && low + 1 < HOLDS_NUMBER ? low + 1 : HOLDS_ANYTHING;
}

/* Whether the result is that source, moved along by the others. */
static bool is_base(const struct instruction *instruction, unsigned source)
{
    switch (instruction->operation) {
    case OP_ADDRESS:
    case OP_MOVE:
    case OP_CONVERT:
    case OP_SUBTRACT:
        return source == 0;
    case OP_ADD:
        return true;
    case OP_MULTIPLY:
    case OP_MULTIPLY_WIDE:
        return source == 2;
    default:
        return false;
    }
}

static uint16_t result_of(const struct trace *trace, const struct instruction *instruction)
{
    const struct operand *sources = instruction_sources(instruction);
    uint16_t result = HOLDS_NUMBER;

    if (instruction->operation == OP_ADDRESS && instruction->space == SPACE_SHARED &&
        sources[0].bank == BANK_CONSTANTS)
        return find_array(trace, &sources[0]);
    if (instruction->operation == OP_SELECT)
        return either(held_by(trace, &sources[0]), held_by(trace, &sources[1]));
    if (instruction->family == FAMILY_MEMORY || instruction->family == FAMILY_ATOMIC ||
        instruction->family == FAMILY_COMPARE)
        return HOLDS_NUMBER;

    for (unsigned i = 0; i < instruction->source_count; i++) {
        uint16_t held = held_by(trace, &sources[i]);

        if (held == HOLDS_NOTHING_YET)
            return HOLDS_NOTHING_YET;
        if (held != HOLDS_NUMBER)
            result = result == HOLDS_NUMBER && is_base(instruction, i) ? held : HOLDS_ANYTHING;
    }
    return result;
}

/* False once nothing changes. */
static bool spread(const struct trace *trace, const struct function *function)
{
    bool has_changed = false;

    for (uint32_t i = 0; i < function->instruction_count; i++) {
        const struct instruction *instruction = &function->instructions[i];

        for (unsigned j = 0; j < instruction->destination_count; j++) {
            if (instruction->operands[j].bank != BANK_REGISTERS)
                continue;

            uint16_t *held = &trace->registers[instruction->operands[j].row];
            uint16_t joined = either(*held, result_of(trace, instruction));
            has_changed |= joined != *held;
            *held = joined;
        }
    }
    return has_changed;
}

void arrays_trace(struct function *function, uint32_t register_count, const struct program *program,
                  const uint64_t *constants)
{
    if (program->shared_variable_count == 0)
        return;

    AUTO_FREE uint16_t *registers = xcalloc(register_count, sizeof *registers);
    struct trace trace = {program, constants, registers};
    for (int pass = 0; spread(&trace, function); pass++) {
        if (pass == PASS_LIMIT)
            return;
    }

    for (uint32_t i = 0; i < function->instruction_count; i++) {
        struct instruction *instruction = &function->instructions[i];

        if (instruction->operation != OP_LOAD && instruction->operation != OP_STORE &&
            instruction->family != FAMILY_ATOMIC)
            continue;

        uint16_t held = held_by(&trace, instruction_sources(instruction));
        instruction->array = held < HOLDS_NUMBER ? held : 0;
    }
}
