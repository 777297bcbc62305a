/* The common instructions, each as a loop over all 32 lanes that the compiler vectorises. The files
 * of this folder are built once for any CPU and, on x86-64, once more with AVX2 and FMA. */
#pragma once

#include "runner/emulator/program.h"

struct binding {
    instruction_handler *run; /* NULL if the instruction has no loop of its own */
    uint32_t steps;
};

struct binding vector_bind_arithmetic_portable(const struct instruction *instruction);
struct binding vector_bind_arithmetic_avx2(const struct instruction *instruction);

/* For every OP_LOAD and OP_STORE. */
struct binding vector_bind_access_portable(const struct instruction *instruction);
struct binding vector_bind_access_avx2(const struct instruction *instruction);

/* The name of a function in the build at hand. */
#ifdef VECTOR_AVX2
#define VECTOR_NAME(name) name##_avx2
#else
#define VECTOR_NAME(name) name##_portable
#endif
