// Kernels with mistakes. The tests find the line of each by the comment at its end.
#include <cassert>
#include <cstdio>
#include <mma.h>

#define KERNEL extern "C" __global__ void

__device__ int table[8];

__global__ void unguarded(const float *input, float *output)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;

    output[i] = input[0]; // unguarded
}

KERNEL read_at(const float *input, float *output, long index)
{
    *output = __ldg(input + index); // read_at
}

KERNEL wide_at(const float *input, float4 *output, long index)
{
    *output = *(const float4 *)(input + index); // wide_at
}

KERNEL add_at(float *first, float *, long index)
{
    atomicAdd(first + index, 1.0f); // add_at
}

KERNEL table_at(const float *, float *output, long index)
{
    *output = table[index]; // table_at
}

KERNEL shared_at(const float *, float *output, long index)
{
    __shared__ float tile[16];

    tile[index] = 1; // shared_at
    __syncthreads();
    *output = tile[threadIdx.x];
}

KERNEL dynamic_at(const float *, float *output, long index)
{
    extern __shared__ float cells[];

    *output = cells[index]; // dynamic_at
}

KERNEL local_at(const float *input, float *output, long index)
{
    float values[8];

    for (int i = 0; i < 8; i++)
        values[i] = input[i];
    *output = values[index]; // local_at
}

KERNEL asserting(const float *, float *, long index)
{
    assert(index < 5); // asserting
}

KERNEL trapping(const float *, float *, long)
{
    __trap(); // trapping
}

KERNEL allocating(const float *, void **output, long index)
{
    *output = malloc(index); // allocating
}

KERNEL stacking(const float *, void **output, long index)
{
    *output = alloca(index); // stacking
}

__device__ __noinline__ int descend(long depth)
{
    return depth == 0 ? 1 : descend(depth - 1) * 3 % 7; // recursing
}

KERNEL recursing(const float *, float *output, long depth)
{
    *output = descend(depth);
}

KERNEL lonely_tensor(const float *, float *output, long)
{
    using namespace nvcuda::wmma;
    fragment<accumulator, 16, 16, 16, float> zeros;

    fill_fragment(zeros, 0);
    store_matrix_sync(output, zeros, 16, mem_row_major); // lonely_tensor
}

// Each loop is on one line, since the budget may run out anywhere in it.
// clang-format off
KERNEL spinning(const volatile float *input, float *, long)
{
    while (*input == 0) {} // spinning
}

KERNEL printing(const volatile float *input, float *, long)
{
    while (*input == 0) printf("%d", 1); // printing
}
// clang-format on

KERNEL nothing()
{
}

// Lanes of one load go to global, shared and local memory.
KERNEL everywhere(const float *input, float *output, long index)
{
    __shared__ float in_shared[32];
    float in_local[2] = {threadIdx.x + 200.0f, 0};
    const float *pointers[] = {input + threadIdx.x, in_shared + threadIdx.x, in_local + index};

    in_shared[threadIdx.x] = threadIdx.x + 100.0f;
    output[threadIdx.x] = *pointers[threadIdx.x % 3];
}
