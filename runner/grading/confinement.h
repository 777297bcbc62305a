/* What an executor and a guest may see and use. */
#pragma once

#include "base/memory.h"
#include "runner/core/device.h"
#include "sandbox/sandbox.h"

#define GUEST_MEMORY (2 * GIB)
#define GUEST_STACK (64 * MIB)

/* The device, and the judge's own binary and libraries. No data, no references, no network. */
bool confine_executor(const struct sandbox_host *host, const struct device *device, int control,
                      int channel, int output, struct sandbox **out, struct error *err);

/* Its own binary, and nothing else. */
bool confine_guest(const struct sandbox_host *host, const char *program, int channel, int output,
                   struct sandbox **out, struct error *err);
