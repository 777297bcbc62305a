/* Gives each instruction the code that will run it, and its cost. */
#include "runner/emulator/decode/decoder.h"

#include "base/memory.h"
#include "runner/emulator/machine/machine.h"
#include "runner/emulator/operations/operations.h"
#include "runner/emulator/vector/vector.h"

/* Handlers whose work depends on the lanes add steps of their own to these. */
#define STEPS_PER_CONTROL 5
#define STEPS_PER_HANDLER 6
#define STEPS_PER_ROUNDING 30

static struct binding bind_vector(const struct instruction *instruction,
                                  enum emulator_dispatch dispatch)
{
    bool is_access = instruction->operation == OP_LOAD || instruction->operation == OP_STORE;

#ifdef EMULATOR_HAS_AVX2
    if (dispatch == EMULATOR_FASTEST && __builtin_cpu_supports("avx2") &&
        __builtin_cpu_supports("fma"))
        return is_access ? vector_bind_access_avx2(instruction)
                         : vector_bind_arithmetic_avx2(instruction);
#endif

    if (is_access)
        return vector_bind_access_portable(instruction);
    if (dispatch == EMULATOR_SCALAR)
        return (struct binding){0};
    return vector_bind_arithmetic_portable(instruction);
}

static struct binding bind(const struct instruction *instruction, enum emulator_dispatch dispatch)
{
    struct binding vector = bind_vector(instruction, dispatch);

    if (vector.run)
        return vector;

    switch (instruction->family) {
    case FAMILY_CONTROL:
    case FAMILY_BARRIER:
    case FAMILY_COLLECTIVE:
    case FAMILY_MATRIX:
        return (struct binding){NULL, STEPS_PER_CONTROL};
    case FAMILY_MEMORY:
        return (struct binding){async_run, STEPS_PER_HANDLER};
    case FAMILY_ATOMIC:
        return (struct binding){atomic_run, STEPS_PER_HANDLER};
    case FAMILY_STATE:
        return (struct binding){state_run, STEPS_PER_HANDLER};
    default:
        return (struct binding){scalar_run, STEPS_PER_HANDLER +
                                                (instruction->rounding ? STEPS_PER_ROUNDING : 0)};
    }
}

void bind_function(struct function *function, enum emulator_dispatch dispatch)
{
    AUTO_FREE uint32_t *steps = xcalloc(function->instruction_count, sizeof *steps);
    uint32_t accesses = 0;

    for (uint32_t i = 0; i < function->instruction_count; i++) {
        struct instruction *instruction = &function->instructions[i];
        struct binding binding = bind(instruction, dispatch);

        instruction->run = binding.run;
        instruction->view_slot = accesses % VIEW_CACHE_SIZE;
        accesses += instruction->family >= FAMILY_MATRIX && instruction->family <= FAMILY_ATOMIC &&
                    instruction->space < SPACE_SHARED;
        steps[i] = binding.steps;
    }
    model_cost_function(function, steps);
}
