/* What a walk knows of one thread's registers. All that comes from memory is unknown. */
#pragma once

#include "runner/emulator/program/program.h"

#define GAP_LIMIT 2

/* A register of any width, kept at its first row. */
struct value {
    uint64_t bits;
    bool is_known;

    /* For a predicate: the differences between the integers that were compared. */
    uint8_t gap_count;
    int64_t gaps[GAP_LIMIT];
};

struct walked_thread {
    const struct program *program;
    const struct launch_shape *shape;
    const unsigned char *parameters;
    uint32_t block[3];
    uint32_t index; /* in its block */
    struct value *values;
};

struct value values_read(const struct walked_thread *thread, const struct operand *operand);

/* Sets the destinations of an instruction, which may or may not run if `is_certain` is false. */
void values_compute(struct walked_thread *thread, const struct instruction *instruction,
                    bool is_certain);
