/* The emulator's score: each ranked size's checked work, modelled at the GPU's size. */
#pragma once

#include "runner/grading/rounds.h"

/* Keeps what a ranked round that has passed says of its time. */
void forecast_keep(struct grading *grading, size_t index, const struct round *round);

/* Follows the host code at each GPU's size, and improves what was kept. False if it asks there for
 * what a GPU would refuse, or if the judge fails. */
bool grading_forecast(struct grading *grading, struct fault *fault);

/* Adds what was kept to the result, and frees it. A solution that is refused gets only the
 * estimates for sizes that it has passed. */
void forecast_finish(struct grading *grading, bool is_accepted);
