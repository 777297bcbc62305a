// The executor's own kernels, which run just before a submission's clock starts.
#include <stdint.h>

static __device__ uint64_t nanoseconds()
{
    uint64_t now;

    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
    return now;
}

// Holds the stream while the host enqueues, so that enqueueing is not timed. It gives up after a
// while, because a driver call that waits for the device would otherwise never return.
extern "C" __global__ void hold(const volatile uint32_t *released, uint64_t patience_ns)
{
    uint64_t start = nanoseconds();

    while (!*released && nanoseconds() - start < patience_ns)
        continue;
}

// Evicts L2 by reading. Writing would leave dirty lines, which the submission would pay to flush.
// The buffer holds zeros, so the store never happens; it keeps the loads from being optimised out.
extern "C" __global__ void evict(uint4 *buffer, uint64_t count)
{
    uint64_t stride = (uint64_t)gridDim.x * blockDim.x;
    uint32_t seen = 0;

    for (uint64_t i = (uint64_t)blockIdx.x * blockDim.x + threadIdx.x; i < count; i += stride) {
        uint4 value = __ldcg(&buffer[i]);

        seen |= value.x | value.y | value.z | value.w;
    }
    if (seen)
        buffer[0].x = 0;
}
