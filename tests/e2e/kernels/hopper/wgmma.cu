// half-matmul on Hopper's tensor cores, fed by its tensor memory accelerator.
#include <cstdint>
#include <cstdlib>
#include <cuda.h>
#include <cuda_fp16.h>

constexpr int ROWS = 64;
constexpr int COLUMNS = 16;
constexpr int DEPTH = 64; // one row of the 128-byte swizzle

__device__ uint32_t shared_address(const void *pointer)
{
    return (uint32_t)__cvta_generic_to_shared(pointer);
}

__device__ void fetch(half *tile, const CUtensorMap *map, int k, int row, uint32_t barrier)
{
    asm volatile("cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes "
                 "[%0], [%1, {%2, %3}], [%4];" ::"r"(shared_address(tile)),
                 "l"(map), "r"(k), "r"(row), "r"(barrier)
                 : "memory");
}

__device__ void await(uint32_t barrier, uint32_t phase)
{
    for (uint32_t done = 0; !done;)
        asm volatile("{ .reg .pred p; mbarrier.try_wait.parity.shared::cta.b64 p, [%1], %2;"
                     "selp.u32 %0, 1, 0, p; }"
                     : "=r"(done)
                     : "r"(barrier), "r"(phase)
                     : "memory");
}

// Its address, 1,024 bytes from one group of eight rows to the next, and the swizzle.
__device__ uint64_t describe(const half *tile)
{
    return (shared_address(tile) & 0x3ffff) >> 4 | 1ULL << 16 | 64ULL << 32 | 1ULL << 62;
}

__device__ void accumulate(float sums[8], const half *a, const half *b)
{
    asm volatile("wgmma.fence.sync.aligned;"
                 "wgmma.mma_async.sync.aligned.m64n16k16.f32.f16.f16 "
                 "{%0, %1, %2, %3, %4, %5, %6, %7}, %8, %9, 1, 1, 1, 0, 0;"
                 "wgmma.commit_group.sync.aligned;"
                 "wgmma.wait_group.sync.aligned 0;"
                 : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3]), "+f"(sums[4]),
                   "+f"(sums[5]), "+f"(sums[6]), "+f"(sums[7])
                 : "l"(describe(a)), "l"(describe(b))
                 : "memory");
}

__global__ void multiply(const __grid_constant__ CUtensorMap A,
                         const __grid_constant__ CUtensorMap B, float *C, int M, int N, int K)
{
    __shared__ alignas(1024) half a[ROWS * DEPTH];
    __shared__ alignas(1024) half b[COLUMNS * DEPTH];
    __shared__ uint64_t arrivals;
    uint32_t barrier = shared_address(&arrivals);
    float sums[8] = {};

    if (threadIdx.x == 0)
        asm volatile("mbarrier.init.shared::cta.b64 [%0], 1; fence.proxy.async;" ::"r"(barrier)
                     : "memory");

    for (int k = 0; k < K; k += DEPTH) {
        __syncthreads();
        if (threadIdx.x == 0) {
            asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(barrier),
                         "r"((uint32_t)(sizeof a + sizeof b))
                         : "memory");
            fetch(a, &A, k, blockIdx.y * ROWS, barrier);
            fetch(b, &B, k, blockIdx.x * COLUMNS, barrier);
        }
        await(barrier, k / DEPTH % 2);
        for (int step = 0; step < DEPTH; step += 16)
            accumulate(sums, a + step, b + step);
    }

    for (int i = 0; i < 8; i++) {
        int row = blockIdx.y * ROWS + threadIdx.x / 32 * 16 + threadIdx.x % 32 / 4 + i / 2 % 2 * 8;
        int column = blockIdx.x * COLUMNS + i / 4 * 8 + threadIdx.x % 4 * 2 + i % 2;

        if (row < M && column < N)
            C[row * N + column] = sums[i];
    }
}

using Encoder = decltype(&cuTensorMapEncodeTiled);

static CUresult encode(Encoder encoder, CUtensorMap *map, const half *matrix, int rows, int K,
                       int tile_rows)
{
    cuuint64_t extents[] = {(cuuint64_t)K, (cuuint64_t)rows};
    cuuint64_t strides[] = {K * sizeof(half)};
    cuuint32_t box[] = {DEPTH, (cuuint32_t)tile_rows};
    cuuint32_t steps[] = {1, 1};

    return encoder(map, CU_TENSOR_MAP_DATA_TYPE_FLOAT16, 2, (void *)matrix, extents, strides, box,
                   steps, CU_TENSOR_MAP_INTERLEAVE_NONE, CU_TENSOR_MAP_SWIZZLE_128B,
                   CU_TENSOR_MAP_L2_PROMOTION_NONE, CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE);
}

static CUresult encode_for_a_convolution(const half *image)
{
    cuuint64_t extents[] = {8, 4, 2};
    cuuint64_t strides[] = {16, 64};
    cuuint32_t steps[] = {1, 1, 1};
    int corner[] = {0};
    CUtensorMap map;

    return cuTensorMapEncodeIm2col(
        &map, CU_TENSOR_MAP_DATA_TYPE_FLOAT16, 3, (void *)image, extents, strides, corner, corner,
        8, 4, steps, CU_TENSOR_MAP_INTERLEAVE_NONE, CU_TENSOR_MAP_SWIZZLE_NONE,
        CU_TENSOR_MAP_L2_PROMOTION_NONE, CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE);
}

// The encoder is reached by both of the usual ways, and refuses a misaligned matrix.
extern "C" void solve(const half *A, const half *B, float *C, int M, int N, int K)
{
    CUtensorMap maps[2];
    void *looked_up;

#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
    cudaGetDriverEntryPoint("cuTensorMapEncodeTiled", &looked_up, cudaEnableDefault, nullptr);
    if (encode(cuTensorMapEncodeTiled, &maps[0], A + 1, M, K, ROWS) != CUDA_ERROR_INVALID_VALUE ||
        encode(cuTensorMapEncodeTiled, &maps[0], A, M, K, ROWS) != CUDA_SUCCESS ||
        encode((Encoder)looked_up, &maps[1], B, N, K, COLUMNS) != CUDA_SUCCESS ||
        encode_for_a_convolution(A) != CUDA_SUCCESS)
        exit(1);

    dim3 blocks((N - 1) / COLUMNS + 1, (M - 1) / ROWS + 1);
    multiply<<<blocks, 128>>>(maps[0], maps[1], C, M, N, K);
}
