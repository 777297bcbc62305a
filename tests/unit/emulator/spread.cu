// Kernels whose outcome must not depend on how many cores run their blocks.
#include <cstdio>

#define KERNEL(name) \
    extern "C" __global__ void name(const unsigned *input, unsigned *output, unsigned n)

// Enough work that the blocks are worth spreading.
__device__ unsigned churn(unsigned value)
{
#pragma unroll 1
    for (int i = 0; i < 100; i++)
        value = value * 2654435761u + (value >> 13);
    return value;
}

__device__ unsigned thread_number()
{
    return (blockIdx.y * gridDim.x + blockIdx.x) * blockDim.x + threadIdx.x;
}

__device__ __noinline__ unsigned descend(unsigned value, unsigned depth)
{
    volatile unsigned kept[4];

    kept[value % 4] = value;
    return depth == 0 ? value : descend(value * 3 + 1, depth - 1) + kept[value % 4];
}

// Blocks differ in their paths, their depth of calls and the buffers that they read.
KERNEL(independent_mixture)
{
    __shared__ unsigned tile[64];
    const unsigned *source = blockIdx.x % 3 == 1 ? output : input;

    tile[threadIdx.x] = churn(source[thread_number()]);
    __syncthreads();
    output[thread_number()] = descend(tile[threadIdx.x * 2 % 64], blockIdx.x % 7);
}

// From block n on, later blocks find more races than earlier ones.
KERNEL(independent_races)
{
    __shared__ unsigned tile[64];
    unsigned value = churn(input[thread_number()]);

    if (blockIdx.x >= n + 9)
        tile[0] = value;
    if (blockIdx.x >= n + 1)
        tile[1] = value;
    if (blockIdx.x >= n)
        tile[2] = value;
    __syncthreads();
    output[thread_number()] = blockIdx.x >= n ? value + tile[threadIdx.x] : value;
}

// The same in global memory, where each block keeps to elements of its own.
KERNEL(independent_global_races)
{
    unsigned *own = output + blockIdx.x * blockDim.x;
    unsigned value = churn(input[thread_number()]);

    own[threadIdx.x] = value;
    if (blockIdx.x >= n + 9 && threadIdx.x == 32)
        own[0] = ~value;
    if (blockIdx.x >= n && threadIdx.x == 33)
        own[1] = ~value;
}

KERNEL(independent_fill)
{
    output[thread_number()] = n;
}

KERNEL(independent_faults)
{
    output[thread_number()] += churn(input[thread_number()]);
    if (blockIdx.x >= n)
        output[-1 - (int)blockIdx.x] = 0;
}

KERNEL(independent_endless)
{
    unsigned value = input[thread_number()];

    do
        value = churn(value) | 1;
    while (blockIdx.x == n && value != 0);
    output[thread_number()] += value;
}

KERNEL(independent_count)
{
    if (thread_number() == n)
        *output = n;
}

// Each of the rest is independent up to block n.

KERNEL(chained)
{
    unsigned i = thread_number();

    output[i] += churn(blockIdx.x >= n ? output[i - blockDim.x] : input[i]);
}

KERNEL(reads_ahead)
{
    unsigned i = thread_number();

    output[i] = churn(blockIdx.x >= n ? output[i + 5 * blockDim.x] : input[i]);
}

KERNEL(overwrites)
{
    output[blockIdx.x >= n ? threadIdx.x : thread_number()] = churn(input[thread_number()]);
}

KERNEL(shares_words)
{
    if (blockIdx.x >= n)
        ((char *)output)[blockIdx.x] += churn(input[blockIdx.x]);
    output[4096 + thread_number()] = churn(threadIdx.x);
}

KERNEL(takes_tickets)
{
    unsigned value = churn(input[thread_number()]);

    output[1 + thread_number()] = blockIdx.x >= n ? atomicAdd(output, value) : value;
}

KERNEL(waits_for_the_last)
{
    volatile unsigned *flags = output;

    while (blockIdx.x >= n && flags[blockIdx.x - 1] != n)
        continue;
    output[4096 + thread_number()] = churn(threadIdx.x);
    flags[blockIdx.x] = n;
}

KERNEL(prints)
{
    output[thread_number()] += churn(input[thread_number()]);
    if (blockIdx.x >= n && threadIdx.x == 0)
        printf("%u ", blockIdx.x);
}
