/* The extra round from which a result on a GPU gets its `launches`. */
#pragma once

#include "runner/grading/rounds.h"

/* Calls solve once more at the size that was timed last, if there is one. The call earns nothing,
 * so its outputs are not checked, and its failure only leaves `launches` empty. False if the judge
 * then cannot start the submission again for the hidden cases. */
bool grading_survey(struct grading *grading, struct fault *fault);
