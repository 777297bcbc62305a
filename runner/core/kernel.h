/* Kernels and launches, as every device describes them. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define KERNEL_PARAMETER_LIMIT 256
#define KERNEL_PARAMETER_BYTES 32764

struct kernel_parameter {
    uint32_t offset;
    uint32_t size;
};

struct kernel_info {
    uint32_t max_threads; /* in a block, after __launch_bounds__ and register use */
    uint32_t registers;   /* for each thread */
    uint32_t static_shared_bytes;
    uint32_t local_bytes; /* for each thread */
    uint32_t parameter_bytes;
    uint32_t parameter_count;
    struct kernel_parameter parameters[KERNEL_PARAMETER_LIMIT];
};

struct launch_shape {
    uint32_t grid[3];
    uint32_t block[3];
    uint64_t dynamic_shared_bytes;
};

static inline bool launch_is_empty(const struct launch_shape *shape)
{
    for (int axis = 0; axis < 3; axis++) {
        if (shape->grid[axis] == 0 || shape->block[axis] == 0)
            return true;
    }
    return false;
}
