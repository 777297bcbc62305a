/* The common instructions, each as a loop over all 32 lanes that the compiler vectorises. The files
 * of this folder are built once for any CPU and, on x86-64, once more with AVX2 and FMA. */
#pragma once

#include "runner/emulator/program/program.h"

struct binding {
    instruction_handler *run; /* NULL if the instruction has no loop of its own */
    uint32_t steps;
};

/* A handler, and the instructions that it is for. A table of them ends with one that has none. */
struct loop {
    uint8_t operation;
    uint8_t source_count;
    uint32_t types;
    instruction_handler *run;
    uint8_t steps;
    uint16_t flags;
    uint32_t source_types; /* of a conversion */
    uint8_t rounding;
};

extern const struct loop integer_loops_portable[];
extern const struct loop integer_loops_avx2[];
extern const struct loop real_loops_portable[];
extern const struct loop real_loops_avx2[];

/* For every OP_LOAD and OP_STORE. */
struct binding vector_bind_access_portable(const struct instruction *instruction);
struct binding vector_bind_access_avx2(const struct instruction *instruction);

/* The name of a function in the build at hand. */
#ifdef VECTOR_AVX2
#define VECTOR_NAME(name) name##_avx2
#else
#define VECTOR_NAME(name) name##_portable
#endif
