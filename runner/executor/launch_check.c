#include "runner/executor/launch_check.h"

#include "base/memory.h"

#include <inttypes.h>

#define REGISTER_BATCH 8
#define THREAD_BATCH 128

#define fail_launch(fault, kernel, format, ...)                                              \
    fail_fault(fault, FAULT_LAUNCH, "The launch of %s was refused: " format, (kernel)->name, \
               __VA_ARGS__)

/* Registers are given out in batches, so a few that are left over allow no further warp. */
static bool fail_over_limit(const struct device_facts *device, const struct kernel *kernel,
                            double threads, struct fault *fault)
{
    const struct kernel_info *info = &kernel->info;
    int32_t most = device->attributes[ATTRIBUTE_REGISTERS_PER_BLOCK];

    if (round_up(info->registers, REGISTER_BATCH) * round_up((uint64_t)threads, THREAD_BATCH) <=
        (uint64_t)most)
        return fail_launch(fault, kernel,
                           "a block of %.0f threads is over this kernel's limit of %u, which comes "
                           "from its __launch_bounds__. Use smaller blocks.",
                           threads, info->max_threads);
    return fail_launch(
        fault, kernel,
        "a block of %.0f threads is over this kernel's limit of %u: each thread needs "
        "%u registers, and a block has %s. Use smaller blocks, keep fewer values in "
        "each thread, or state the block's size with __launch_bounds__.",
        threads, info->max_threads, info->registers, count_label(most).text);
}

static bool check_block(const struct device_facts *device, const struct kernel *kernel,
                        const uint32_t block[3], struct fault *fault)
{
    double threads = (double)block[0] * block[1] * block[2];
    int32_t most = device->attributes[ATTRIBUTE_THREADS_PER_BLOCK];

    if (threads > most)
        return fail_launch(fault, kernel,
                           "a block of %.0f threads (%u x %u x %u) is over the limit of %d threads "
                           "a block. Use smaller blocks, and more of them.",
                           threads, block[0], block[1], block[2], most);

    for (int axis = 0; axis < 3; axis++) {
        most = device->attributes[ATTRIBUTE_BLOCK_X + axis];
        if (block[axis] > (uint32_t)most)
            return fail_launch(fault, kernel, "blockDim.%c is %u, over the limit of %d.",
                               "xyz"[axis], block[axis], most);
    }

    return threads <= kernel->info.max_threads || fail_over_limit(device, kernel, threads, fault);
}

static bool check_shared(const struct device_facts *device, const struct kernel *kernel,
                         uint64_t dynamic, struct fault *fault)
{
    uint32_t fixed = kernel->info.static_shared_bytes;
    uint32_t most = (uint32_t)device->attributes[ATTRIBUTE_SHARED_PER_BLOCK_OPT_IN];
    uint64_t room = (uint64_t)device->attributes[ATTRIBUTE_SHARED_PER_MULTIPROCESSOR] -
                    (uint64_t)device->attributes[ATTRIBUTE_RESERVED_SHARED];

    /* Only the emulator has more than it gives to one block. */
    if (dynamic <= room && dynamic + fixed > most && dynamic + fixed <= room)
        return fail_fault(fault, FAULT_UNSUPPORTED,
                          "%s asks for %" PRIu64
                          " bytes of shared memory a block. An H100 has that, "
                          "but the emulator, like an A100, has %u. Grade it on such a GPU.",
                          kernel->name, dynamic + fixed, most);
    if (dynamic > most || dynamic + fixed > most)
        return fail_launch(fault, kernel,
                           "%" PRIu64 " bytes of dynamic shared memory and %u of static are over "
                           "this device's limit of %u bytes a block (%d without opting in).",
                           dynamic, fixed, most, device->attributes[ATTRIBUTE_SHARED_PER_BLOCK]);
    if (dynamic > kernel->dynamic_shared_limit)
        return fail_launch(fault, kernel,
                           "%" PRIu64 " bytes of dynamic shared memory are over its limit of "
                           "%" PRIu64 ". cudaFuncSetAttribute with "
                           "cudaFuncAttributeMaxDynamicSharedMemorySize raises that, up to %u.",
                           dynamic, kernel->dynamic_shared_limit, most - fixed);
    return true;
}

bool launch_check(const struct device_facts *device, const struct kernel *kernel,
                  const struct launch_shape *shape, struct fault *fault)
{
    for (int axis = 0; axis < 3; axis++) {
        int32_t most = device->attributes[ATTRIBUTE_GRID_X + axis];

        if (shape->grid[axis] > (uint32_t)most)
            return fail_launch(fault, kernel,
                               "gridDim.%c is %u, over the limit of %d blocks. Give each block "
                               "more work.",
                               "xyz"[axis], shape -> grid[axis], most);
    }
    return check_block(device, kernel, shape->block, fault) &&
           check_shared(device, kernel, shape->dynamic_shared_bytes, fault);
}

void launch_explain_empty(const struct kernel *kernel, const struct launch_shape *shape,
                          struct fault *warning)
{
    fault_set(warning, FAULT_LAUNCH, 0,
              "%s did not run: it was launched with a grid of %u x %u x %u blocks of %u x %u x %u "
              "threads. To cover N elements, round up: (N + threads - 1) / threads.",
              kernel->name, shape->grid[0], shape->grid[1], shape->grid[2], shape->block[0],
              shape->block[1], shape->block[2]);
}
