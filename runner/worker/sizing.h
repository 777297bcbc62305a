/* How many workers suit this machine, when nobody has said. */
#pragma once

#include "runner/core/device.h"

/* For each of `cards` devices, beside a server that must go on answering. */
int workers_for_service(const struct device *device, int cards);

/* For a batch, which may take the whole machine. */
int workers_for_batch(const struct device *device);
