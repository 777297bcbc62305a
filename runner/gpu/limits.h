/* Measures the most that this card does, with the stopwatch that times submissions. */
#pragma once

#include "runner/core/device.h"

/* Fills in the card's two rates. It needs a context, and the compiled timing_kernels.cu. */
bool limits_measure(const void *kernels, struct card *card, struct error *err);
