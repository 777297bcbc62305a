// The stopwatch's kernels, and those that measure the card's limits.
#include "runner/gpu/signals.h"

static __device__ uint64_t nanoseconds()
{
    uint64_t now;

    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
    return now;
}

// Holds the stream while the host enqueues, so that enqueueing is not timed. It gives up after a
// while, because a driver call that waits for the device would otherwise never return.
extern "C" __global__ void hold(volatile signals *signals, uint64_t patience_ns)
{
    uint64_t start = nanoseconds();

    signals->holding = true;
    while (!signals->released && nanoseconds() - start < patience_ns)
        continue;
}

extern "C" __global__ void fill(uint32_t *words, uint64_t count, uint32_t word)
{
    uint64_t stride = (uint64_t)gridDim.x * blockDim.x;

    for (uint64_t i = (uint64_t)blockIdx.x * blockDim.x + threadIdx.x; i < count; i += stride)
        words[i] = word;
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

extern "C" __global__ void copy(uint4 *to, const uint4 *from)
{
    uint64_t i = (uint64_t)blockIdx.x * blockDim.x + threadIdx.x;

    to[i] = from[i];
}

// Each thread does 256 multiply-adds a pass, in chains that do not wait for each other. As in
// `evict`, the store never happens.
extern "C" __global__ void multiply_add(float *result, float factor, uint32_t passes)
{
    float chains[8];
    float total = 0;

    for (int i = 0; i < 8; i++)
        chains[i] = threadIdx.x + i;
    for (uint32_t pass = 0; pass < passes; pass++) {
#pragma unroll
        for (int i = 0; i < 256; i++)
            chains[i % 8] = fmaf(chains[i % 8], factor, 0.5f);
    }

    for (float chain : chains)
        total += chain;
    if (total < 0)
        *result = total;
}
