/* The referee: a process that draws each round's secret inputs and compares the outputs.
 *
 * It owns two sets of argument buffers, one shared with the submission's executor and one with the
 * reference's, and runs no code of the user's. It is a process, not a second CUDA context, because
 * a kernel can read the memory of another context in its own process. */
#pragma once

#include "runner/referee/mismatch.h"

enum side {
    SIDE_SUBMISSION,
    SIDE_REFERENCE,
    SIDE_COUNT,
};

struct referee;

/* Forks; the caller must have one thread, and must not have loaded the driver. `kernels` is the
 * compiled kernels.cu, on a GPU. Returns without waiting for the device. */
bool referee_start(const struct problem *problem, enum device_kind kind, const void *kernels,
                   struct referee **out, struct fault *fault);

/* Accepts NULL. */
void referee_stop(struct referee *referee);

/* A descriptor of that side's buffers, layout_largest() bytes long, for the caller to close. */
bool referee_share(struct referee *referee, enum side side, int *descriptor, struct fault *fault);

/* Gives both sides the same fresh inputs, and poisons their outputs. */
bool referee_deal(struct referee *referee, size_t case_index, struct fault *fault);

/* After the reference's call and before the submission's: fails if the reference wrote outside its
 * outputs or left part of one unwritten. */
bool referee_check_reference(struct referee *referee, size_t case_index, struct fault *fault);

/* After both calls: fails with the submission's fault, and fills `mismatch` for a wrong output. */
bool referee_check(struct referee *referee, size_t case_index, struct mismatch *mismatch,
                   struct fault *fault);
