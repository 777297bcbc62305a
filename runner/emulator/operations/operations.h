/* What instructions mean, one lane at a time. This is the whole instruction set; vector/ repeats
 * the common part of it for speed. */
#pragma once

#include "runner/emulator/program.h"

#define VALUE_LIMIT 4

/* Gives an instruction's results from its sources, each extended to 64 bits by its type. Sources
 * that it lacks are zero. Arithmetic on reals rounds as the host's mode says. */
typedef void evaluator(const struct instruction *instruction, const uint64_t *in, uint64_t *out);

evaluator integer_evaluate;
evaluator carry_evaluate;
evaluator bits_evaluate;
evaluator real_evaluate;
evaluator compare_evaluate;
evaluator convert_evaluate;

/* scalar.c: applies the family's evaluator to each lane. */
instruction_handler scalar_run;

/* Sets the host's rounding mode. Whoever changes it goes back to ROUND_NEAREST. */
void rounding_set(enum rounding rounding);

/* atomic.c */
instruction_handler atomic_run;
uint64_t atomic_combine(const struct instruction *instruction, uint64_t old, uint64_t value);

/* async.c: cp.async and mbarrier. */
instruction_handler async_run;

/* state.c: special registers and the like. */
instruction_handler state_run;
uint64_t special_of_warp(const struct warp *warp, enum special special); /* if all lanes agree */

/* matrix.c: false if the shape, types or operands are not ones that the emulator has. */
bool matrix_prepare(struct instruction *instruction, const enum type *types, unsigned type_count,
                    unsigned vector_width);
bool matrix_run(struct warp *warp, const struct instruction *instruction);
