/* The limits that a device puts on a launch. */
#pragma once

#include "runner/backend/backend.h"

/* Fails with a FAULT_LAUNCH that names the limit. */
bool launch_check(const struct device_facts *device, const struct kernel *kernel,
                  const struct launch_shape *shape, struct fault *fault);

/* The warning for a launch with no blocks or no threads. CUDA refuses one, but right programs
 * make it, such as those that leave a short input to a second kernel. */
void launch_explain_empty(const struct kernel *kernel, const struct launch_shape *shape,
                          struct fault *warning);
