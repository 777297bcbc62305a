/* Gives each instruction the code that will run it, and its cost. */
#include "runner/emulator/decode/decoder.h"

#include "base/memory.h"
#include "runner/emulator/cost/timing.h"
#include "runner/emulator/machine/machine.h"
#include "runner/emulator/operations/operations.h"
#include "runner/emulator/vector/vector.h"

/* Handlers whose work depends on the lanes add steps of their own to these. */
#define STEPS_PER_CONTROL 5
#define STEPS_PER_HANDLER 6
#define STEPS_PER_ROUNDING 30

struct vector_build {
    struct binding (*bind_access)(const struct instruction *instruction);
    const struct loop *tables[2];
};

static struct vector_build choose_build(enum emulator_dispatch dispatch)
{
#ifdef EMULATOR_HAS_AVX2
    if (dispatch == EMULATOR_FASTEST && __builtin_cpu_supports("avx2") &&
        __builtin_cpu_supports("fma"))
        return (struct vector_build){vector_bind_access_avx2,
                                     {integer_loops_avx2, real_loops_avx2}};
#endif

    if (dispatch == EMULATOR_SCALAR)
        return (struct vector_build){vector_bind_access_portable};
    return (struct vector_build){vector_bind_access_portable,
                                 {integer_loops_portable, real_loops_portable}};
}

/* The loops write exactly their type's rows, and do not extend a result to fill a wider register.
 */
static bool suits_a_loop(const struct instruction *instruction)
{
    if (instruction->operation == OP_SPECIAL && instruction->target >= SPECIAL_LANE)
        return false;
    if (instruction->family < FAMILY_STATE || instruction->family == FAMILY_CARRY ||
        instruction->destination_count != (instruction->operation == OP_UNPACK ? 2 : 1))
        return false;

    for (unsigned i = 0; i < instruction->destination_count; i++) {
        const struct operand *destination = &instruction->operands[i];

        if (destination->is_wide != (type_bits(destination->type) == 64))
            return false;
    }
    return true;
}

static bool loop_fits(const struct loop *loop, const struct instruction *instruction)
{
    bool types_fit = type_in(instruction->type, loop->types) &&
                     (loop->source_types ? type_in(instruction->source_type, loop->source_types)
                                         : instruction->source_type == TYPE_NONE);

    return loop->operation == instruction->operation && types_fit &&
           loop->source_count == instruction->source_count &&
           loop->flags == (instruction->flags & ~FLAG_FRAME_RELATIVE) &&
           loop->rounding == instruction->rounding;
}

static struct binding bind_vector(const struct instruction *instruction,
                                  enum emulator_dispatch dispatch)
{
    struct vector_build build = choose_build(dispatch);

    if (instruction->operation == OP_LOAD || instruction->operation == OP_STORE)
        return build.bind_access(instruction);
    if (!suits_a_loop(instruction))
        return (struct binding){0};

    for (size_t i = 0; i < COUNT_OF(build.tables) && build.tables[i]; i++) {
        for (const struct loop *loop = build.tables[i]; loop->run; loop++) {
            if (loop_fits(loop, instruction))
                return (struct binding){loop->run, loop->steps};
        }
    }
    return (struct binding){0};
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
        return (struct binding){instruction->operation == OP_ALLOCATE ? call_allocate : state_run,
                                STEPS_PER_HANDLER};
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
    timing_cost_function(function, steps);
}
