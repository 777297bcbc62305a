/* Tuned code often picks its kernels by size. Where the ranked size does not run what the GPU's
 * size would, this looks for a size that does, and that the emulator can afford to check. */
#pragma once

#include "runner/emulator/emulator.h"
#include "runner/grading/rounds.h"

/* The room for each side's buffers that is kept for such a size. */
#define STAND_IN_BYTES (32 * MIB)

/* The limit on each of its calls. */
#define STAND_IN_STEPS (2 * EMULATOR_STEPS_PER_SECOND)

/* Follows a plan of the target, whose reach is given. The submission must be started afresh
 * afterwards. */
bool stand_in_find(struct grading *grading, const struct problem_case *size,
                   const struct problem_case *target, const struct reach *wanted,
                   struct problem_case *out);
