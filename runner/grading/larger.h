/* On the emulator: runs those of a GPU's larger cases that promise to be quick and to show
 * something new. The choice rests on counted work, never on a clock. */
#pragma once

#include "runner/grading/rounds.h"

/* The room for each side's buffers that a case which may be chosen needs, or a stand-in. */
uint64_t larger_buffer_bytes(const struct problem *problem);

/* Follows the open cases and the ranked sizes. Those that it does not run go into the result as
 * left out; so does one that proves too much for the emulator. */
bool grading_test_larger(struct grading *grading, struct fault *fault);
