/* On the emulator: runs those of a GPU's larger cases that promise to be quick and to show
 * something new. The choice rests on counted work, never on a clock. */
#pragma once

#include "runner/grading/rounds.h"

/* The room for each side's buffers that a case which may be chosen needs, or a stand-in. */
uint64_t larger_buffer_bytes(const struct problem *problem);

/* Follows the open cases and the ranked sizes. */
bool grading_test_larger(struct grading *grading, struct fault *fault);

/* Puts into the result those that were not run, or proved too much for the emulator. */
void grading_list_left_out(struct grading *grading);
