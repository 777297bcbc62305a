/* Tuned code often picks its kernels by size. Where the ranked size does not run what the GPU's
 * size would, this looks for a size that does, and that the emulator can afford to check. */
#pragma once

#include "runner/emulator/emulator.h"
#include "runner/grading/rounds.h"

struct stand_in {
    struct problem_case size;
    uint64_t step_limit;                 /* on each of its calls */
    const struct problem_case *own_case; /* the GPU's size, if no smaller one will do; or NULL */
};

/* The room for each side's buffers that is kept for such a size. */
uint64_t stand_in_buffer_bytes(const struct problem *problem);

/* Follows a plan of the target, whose reach is given. The submission must be started afresh
 * afterwards. */
bool stand_in_find(struct grading *grading, const struct problem_case *size,
                   const struct problem_case *target, const struct reach *wanted,
                   struct stand_in *out);
