/* The referee: a process that draws each round's secret inputs and compares the outputs.
 *
 * It owns two sets of argument buffers, one shared with the submission's executor and one with the
 * reference's, and runs no code of the user's. It is a process, not a second CUDA context, because
 * a kernel can read the memory of another context in its own process. */
#pragma once

#include "runner/compile/support.h"
#include "runner/referee/forgery.h"
#include "runner/referee/mismatch.h"

enum side {
    SIDE_SUBMISSION,
    SIDE_REFERENCE,
    SIDE_COUNT,
};

struct referee;

/* Forks; the caller must have one thread, and must not have loaded the driver. It serves any number
 * of gradings, but after a FAULT_JUDGE is fit only for referee_stop. */
bool referee_start(enum device_kind kind, const struct support *support, struct referee **out,
                   struct fault *fault);

/* Accepts NULL. */
void referee_stop(struct referee *referee);

bool referee_is_alive(const struct referee *referee);

/* Opens the device, and measures it if it is a GPU. */
bool referee_open(struct referee *referee, struct card *card, struct fault *fault);

/* Begins a grading: creates both sides' buffers. It fails, with both sizes, unless the device has
 * `room` bytes free. */
bool referee_allocate(struct referee *referee, const struct problem *problem, uint64_t bytes,
                      uint64_t room, struct fault *fault);

/* Ends it. */
bool referee_clear(struct referee *referee, struct fault *fault);

/* A descriptor of that side's buffers, for the caller to close. */
bool referee_share(struct referee *referee, enum side side, int *descriptor, struct fault *fault);

/* Gives both sides the same fresh inputs, and poisons their outputs. The case need not be one of
 * the problem's own, but its fills must be. */
bool referee_fill(struct referee *referee, const struct problem_case *test_case,
                  struct fault *fault);

/* After a generator has rewritten the reference's inputs: gives the submission the same. */
bool referee_copy_inputs(struct referee *referee, struct fault *fault);

/* After the reference's call and before the submission's: fails if the reference wrote outside its
 * outputs or left part of one unwritten. */
bool referee_check_reference(struct referee *referee, struct fault *fault);

/* After both calls: fails with the submission's fault, and fills `mismatch` for a wrong output.
 * `throttled` tells how the device was just before the check. If the problem has a checker, the
 * outputs are not compared, but copied to where it finds them. */
bool referee_check(struct referee *referee, struct mismatch *mismatch, bool *throttled,
                   struct fault *fault);

/* After the checker's call: fails with its complaint, if it has one. */
bool referee_read_complaint(struct referee *referee, struct fault *fault);

/* After the reference's call: keeps this round's outputs, and the last round's, to forge from. */
bool referee_remember(struct referee *referee, struct fault *fault);

/* Leaves the submission's buffers as a call that gave this answer would, for referee_check.
 * `differs` is false if the forgery happens to be the right answer. */
bool referee_forge(struct referee *referee, const struct forgery *forgery, bool *differs,
                   struct fault *fault);
