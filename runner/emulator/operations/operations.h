/* What instructions mean, one lane at a time. This is the whole instruction set; vector/ repeats
 * the common part of it for speed. */
#pragma once

#include "runner/emulator/program/program.h"

#define VALUE_LIMIT 4

/* An instruction's mode is one of these, by its operation. */
enum permutation {
    PERMUTE_BY_NIBBLES,
    PERMUTE_FORWARD,
    PERMUTE_BACKWARD,
    PERMUTE_REPLICATE_8,
    PERMUTE_CLAMP_LEFT,
    PERMUTE_CLAMP_RIGHT,
    PERMUTE_REPLICATE_16,
};

enum video_operation {
    VIDEO_ADD,
    VIDEO_SUBTRACT,
    VIDEO_AVERAGE,
    VIDEO_DIFFERENCE,
    VIDEO_MINIMUM,
    VIDEO_MAXIMUM,
    VIDEO_COMPARE,
};

enum product_kind {
    PRODUCT_PLAIN, /* of single bits too, where a product is an and */
    PRODUCT_XOR,
    PRODUCT_SPARSE,
};

/* Gives an instruction's results from its sources, each extended to 64 bits by its type. Sources
 * that it lacks are zero. Arithmetic on reals rounds as the host's mode says. */
typedef void evaluator(const struct instruction *instruction, const uint64_t *in, uint64_t *out);

evaluator integer_evaluate;
evaluator carry_evaluate;
evaluator bits_evaluate;
evaluator real_evaluate;
evaluator compare_evaluate;
evaluator convert_evaluate;

/* video.c */
uint32_t video_compute(const struct instruction *instruction, uint32_t a, uint32_t b, uint32_t c);

/* scalar.c: applies the family's evaluator to each lane. */
instruction_handler scalar_run;
evaluator scalar_evaluate; /* the same for one set of values */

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

/* product.c: the part of the two above that is for mma and wmma.mma. */
bool product_prepare(struct instruction *instruction, const enum type *types, unsigned type_count);
void product_run(struct warp *warp, const struct instruction *instruction);
