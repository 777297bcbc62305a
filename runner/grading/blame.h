/* Explains a round that has failed, from what the emulator can tell of it. */
#pragma once

#include "runner/grading/rounds.h"

/* Adds notes on where a wrong element came from, gives all notes their lines, and completes the
 * fault's message. The submission is of no more use afterwards. */
void blame_round(struct grading *grading, struct round *round, struct fault *fault);
