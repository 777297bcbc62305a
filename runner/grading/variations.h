/* On the emulator: runs a round again in other ways that CUDA allows, where its notes suggest that
 * one may go wrong. What is tried rests on counted work, never on a clock. */
#pragma once

#include "runner/grading/rounds.h"

/* For a round that has passed. If a variation fails, the round becomes that one's, but keeps the
 * notes of the first. */
bool variations_try(struct grading *grading, struct round *round, struct fault *fault);

/* For a round with a wrong output and no known cause: adds the overflows that its indices suffer to
 * its notes. The submission is of no more use afterwards. */
void variations_find_overflows(struct grading *grading, struct round *round);
