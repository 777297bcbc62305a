/* What instructions cost on the modelled card, as far as the code alone tells. The card runs what
 * ptxas makes of the PTX, so the commonest of its optimisations are allowed for. */
#pragma once

#include "runner/emulator/program/program.h"
#include "runner/model/work.h"

struct instruction_timing {
    float issue;      /* cycles of a scheduler */
    enum amount unit; /* that it keeps busy too; AMOUNT_ISSUE for none */
    float unit_cycles;
    float latency;
};

struct instruction_timing timing_of(const struct instruction *instruction);

/* Sets the running cost of each of a function's instructions, given the steps that each takes. Also
 * sets their rounds, and marks the loads that ptxas may merge. */
void timing_cost_function(struct function *function, const uint32_t *steps);

/* Bytes that each thread moves in global or shared memory; 0 for any other instruction. */
uint32_t instruction_access_bytes(const struct instruction *instruction);

/* Multiplications of reals, in a whole warp. */
double instruction_multiplies(const struct instruction *instruction);

static inline bool instruction_stores(const struct instruction *instruction)
{
    return instruction->operation == OP_STORE || instruction->operation == OP_WMMA_STORE ||
           instruction->family == FAMILY_ATOMIC;
}
