#include "runner/emulator/program/fates.h"

#include "base/memory.h"

/* If the registers have not settled by then, every value counts as tested. */
#define PASS_LIMIT 16

/* In instructions, from a load to the store that puts its value back. */
#define REWRITE_DISTANCE 64

#define DECIDES (FATE_COMPARED | FATE_TESTED)

static bool is_register(const struct operand *operand)
{
    return operand->type && operand->bank == BANK_REGISTERS;
}

static uint8_t fate_of_results(const struct instruction *instruction, const uint8_t *fates)
{
    uint8_t fate = 0;

    for (unsigned i = 0; i < instruction->destination_count; i++)
        fate |= is_register(&instruction->operands[i]) ? fates[instruction->operands[i].row] : 0;
    return fate;
}

/* A real can be a flag too: one that is compared for equality, with a constant, or with itself to
 * find a NaN. */
static bool compares_data(const struct instruction *instruction)
{
    const struct operand *sources = instruction_sources(instruction);
    unsigned sides = instruction->comparison & (OUTCOME_LESS | OUTCOME_GREATER);

    return (sides == OUTCOME_LESS || sides == OUTCOME_GREATER) && instruction->source_count > 1 &&
           type_is_real(sources[0].type) && is_register(&sources[0]) && is_register(&sources[1]) &&
           sources[0].row != sources[1].row;
}

/* What the instruction makes of one of its sources, beyond using it. */
static uint8_t fate_of_source(const struct instruction *instruction, unsigned source,
                              uint8_t results)
{
    switch (instruction->family) {
    case FAMILY_ATOMIC:
        return instruction->operation == OP_COMPARE_AND_SWAP && source == 1 ? DECIDES : 0;
    case FAMILY_MEMORY:
        /* An integer that is handed to other threads, or to a function, may be tested there. */
        return instruction->operation == OP_STORE && source > 0 &&
                       instruction->space != SPACE_GLOBAL && !type_is_real(instruction->type)
                   ? DECIDES
                   : 0;
    case FAMILY_BARRIER:
        return DECIDES;
    case FAMILY_COMPARE:
        return compares_data(instruction) ? results & FATE_COMPARED : results;
    case FAMILY_REAL:
        if (instruction->operation == OP_MINIMUM || instruction->operation == OP_MAXIMUM)
            return results & FATE_COMPARED;
        return instruction->operation == OP_ABSOLUTE ? results : 0;
    case FAMILY_MATRIX:
        return 0;
    default:
        return results;
    }
}

static bool add_fate(uint8_t *fates, const struct operand *operand, uint8_t fate)
{
    if (!is_register(operand) || (fates[operand->row] & fate) == fate)
        return false;

    fates[operand->row] |= fate;
    return true;
}

/* False once nothing changes. */
static bool spread(const struct function *function, uint8_t *fates)
{
    bool has_changed = false;

    for (uint32_t i = function->instruction_count; i-- > 0;) {
        const struct instruction *instruction = &function->instructions[i];
        uint8_t results = fate_of_results(instruction, fates);

        has_changed |= add_fate(fates, &instruction->guard, FATE_USED | DECIDES);
        for (unsigned j = 0; j < instruction->source_count; j++)
            has_changed |= add_fate(fates, &instruction_sources(instruction)[j],
                                    FATE_USED | fate_of_source(instruction, j, results));
    }
    return has_changed;
}

static bool have_one_address(const struct instruction *load, const struct instruction *store)
{
    const struct operand *from = instruction_sources(load);
    const struct operand *to = instruction_sources(store);

    return load->space == store->space && load->offset == store->offset && from->bank == to->bank &&
           from->row == to->row;
}

static void find_rewrite(struct function *function, uint32_t index)
{
    struct instruction *store = &function->instructions[index];

    for (uint32_t i = index; i-- > 0 && index - i <= REWRITE_DISTANCE;) {
        struct instruction *load = &function->instructions[i];

        if (load->operation == OP_LOAD && have_one_address(load, store)) {
            load->fate |= FATE_REWRITTEN;
            store->fate |= FATE_REWRITTEN;
            return;
        }
    }
}

void fates_trace(struct function *function, uint32_t register_count, struct program *program)
{
    AUTO_FREE uint8_t *fates = xcalloc(register_count, sizeof *fates);
    int passes = 0;

    while (passes < PASS_LIMIT && spread(function, fates))
        passes++;

    for (uint32_t i = 0; i < function->instruction_count; i++) {
        struct instruction *instruction = &function->instructions[i];
        bool is_load = instruction->operation == OP_LOAD;

        if (instruction->operation == OP_STORE && instruction->space <= SPACE_SHARED)
            find_rewrite(function, i);
        if (!is_load && instruction->family != FAMILY_ATOMIC)
            continue;

        instruction->fate =
            passes < PASS_LIMIT ? fate_of_results(instruction, fates) : FATE_USED | DECIDES;
        program->polls_global |= is_load && instruction->semantics &&
                                 instruction->fate & FATE_TESTED &&
                                 instruction->space < SPACE_SHARED;
    }
}
