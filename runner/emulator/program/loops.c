#include "runner/emulator/program/loops.h"

static bool is_barrier(const struct instruction *instruction)
{
    return instruction->family == FAMILY_BARRIER;
}

static bool is_access(const struct instruction *instruction, uint32_t line)
{
    return instruction->line == line && instruction->space <= SPACE_SHARED &&
           (instruction->family == FAMILY_MEMORY || instruction->family == FAMILY_ATOMIC ||
            instruction->family == FAMILY_MATRIX);
}

static bool branches_back_to(const struct instruction *instruction, uint32_t index)
{
    return instruction->operation == OP_BRANCH && instruction->target <= index;
}

bool loops_repeat_store(const struct function *kernel, uint32_t line)
{
    bool has_store = false;
    uint32_t store = 0;

    for (uint32_t i = 0; i < kernel->instruction_count; i++) {
        const struct instruction *instruction = &kernel->instructions[i];

        if (is_access(instruction, line) &&
            (instruction->operation == OP_STORE || instruction->family == FAMILY_ATOMIC)) {
            has_store = true;
            store = i;
        }
        if (has_store && branches_back_to(instruction, store))
            return true;
    }
    return false;
}

static bool has_barrier(const struct function *kernel, uint32_t from, uint32_t to)
{
    while (from < to && !is_barrier(&kernel->instructions[from]))
        from++;
    return from < to;
}

/* The instruction count if there is none. */
static uint32_t find_access(const struct function *kernel, uint32_t from, uint32_t line)
{
    while (from < kernel->instruction_count && !is_access(&kernel->instructions[from], line))
        from++;
    return from;
}

bool loops_lack_last_barrier(const struct function *kernel, uint32_t first, uint32_t second)
{
    uint32_t start = find_access(kernel, 0, first);
    uint32_t end = find_access(kernel, start, second);

    if (!has_barrier(kernel, start, end))
        return false;

    for (uint32_t i = end; i < kernel->instruction_count; i++) {
        const struct instruction *instruction = &kernel->instructions[i];

        if (is_barrier(instruction))
            return false;
        if (is_access(instruction, first))
            return true;
        if (branches_back_to(instruction, start))
            return !has_barrier(kernel, instruction->target, start);
    }
    return false;
}
