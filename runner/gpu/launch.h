/* A guest's launch, in the driver's terms. */
#pragma once

#include "runner/gpu/driver.h"
#include "runner/guest/protocol.h"

/* `config` points into it, so it cannot be copied. */
struct launch {
    struct gpu_launch config;
    struct gpu_launch_attribute attributes[3];
};

void launch_describe(const struct launch_command *command, struct gpu_stream *stream,
                     struct launch *out);
