/* Whether two devices' results are the same, as a variant's rule means it. */
#pragma once

#include "tests/differential/variants.h"

/* For one register of the result. */
bool results_agree(const struct variant *variant, uint64_t emulated, uint64_t measured);

/* A hash of all results that is the same for any that agree. The rule must not be approximate. */
uint64_t results_digest(const struct variant *variant, const unsigned char *results, size_t bytes);
