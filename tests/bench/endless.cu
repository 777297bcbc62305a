// Endless loops around each kind of work, to compare the step budget with the time that it takes.
#include <cstdio>
#include <cuda_fp16.h>
#include <mma.h>

#define ENDLESS(name, ...)                        \
    extern "C" __global__ void name(float *data)  \
    {                                             \
        __shared__ volatile float cells[32 * 32]; \
        volatile float *global = data;            \
        unsigned lane = threadIdx.x % 32;         \
        float x = global[threadIdx.x] + 1.5f;     \
                                                  \
        for (unsigned i = 0; x != -12345; i++) {  \
            __VA_ARGS__;                          \
        }                                         \
        global[0] = cells[lane] + x;              \
    }

__device__ __noinline__ float halve(float x, int depth)
{
    return depth == 0 ? x : halve(x, depth - 1) / 2 + 1;
}

__device__ float multiply_tiles(float *data)
{
    using namespace nvcuda::wmma;
    fragment<matrix_a, 16, 16, 16, half, row_major> a;
    fragment<matrix_b, 16, 16, 16, half, row_major> b;
    fragment<accumulator, 16, 16, 16, float> c;

    fill_fragment(c, 0);
    load_matrix_sync(a, (half *)data, 16);
    load_matrix_sync(b, (half *)data, 16);
    mma_sync(c, a, b, c);
    store_matrix_sync(data + 1024, c, 16, mem_row_major);
    return c.x[0];
}

ENDLESS(idle, asm volatile(""))
ENDLESS(arithmetic, x = x * 0.5f + (i * 3 ^ lane))
ENDLESS(exponential, x = expf(-x))
ENDLESS(library, x = sinf(x * 1e6f) + __log2f(i) + pow((double)x + 50, 0.3))
ENDLESS(division, x = (i * 0x123456789ULL + lane) / (unsigned long long)(x + 3) % 99)
ENDLESS(halves, x = __hfma(x, 0.5f, hsqrt(half(x))))
ENDLESS(coalesced, global[(i * 32 + lane) % (1 << 20)] += 1)
ENDLESS(scattered, x += global[(i * 32 + lane) * 2654435761u % (1 << 24)])
ENDLESS(bytes, ((volatile char *)data)[i % 4096 + lane] += 1)
ENDLESS(conflicts, cells[lane * 32] = cells[lane * 32 + 1])
ENDLESS(atomics, x += atomicAdd(data + lane % 2, 1))
ENDLESS(shuffles, x += __shfl_xor_sync(~0u, x, 1) + __ballot_sync(~0u, x > i))
ENDLESS(matches, x = __match_any_sync(~0u, i + lane) + __reduce_add_sync(1u << lane, i))
ENDLESS(barriers, __syncthreads())
ENDLESS(divergence, if ((i + lane) % 3) cells[lane] = x;
        else for (int j = 0; j < lane; j++) x += cells[j])
ENDLESS(calls, x = halve(x, lane))
ENDLESS(printing, printf("%d %g\n", i, x))
ENDLESS(tensor, x += multiply_tiles(data))

// Launched with more blocks than can ever run.
extern "C" __global__ void empty_blocks(float *)
{
}
