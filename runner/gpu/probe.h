/* Finds out whether this machine has a GPU to grade on. */
#pragma once

#include "runner/core/device.h"

/* Looks for the GPU in a forked child, so the caller, which must have one thread, never loads the
 * driver. */
bool device_select(enum device_choice choice, struct device *out, struct error *err);
