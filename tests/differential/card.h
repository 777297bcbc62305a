/* Puts the questions to the machine's first GPU. */
#pragma once

#include "base/text.h"
#include "tests/differential/variants.h"

/* Appends a file of answers with every result. A variant that ptxas refuses, or that faults, is
 * reported on stderr and left out. Needs ptxas and nvidia-smi on the PATH. */
bool card_answer(const struct variants *variants, struct text *out, struct error *err);
