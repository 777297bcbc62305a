// A grid of four blocks for each multiprocessor strides over float4s, and warps reduce as groups.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>

namespace cg = cooperative_groups;

constexpr int THREADS = 256;

__global__ void dot(const float *__restrict__ A, const float *__restrict__ B, float *result, int N)
{
    auto warp = cg::tiled_partition<32>(cg::this_thread_block());
    int first = blockIdx.x * THREADS + threadIdx.x;
    float sum = 0;

    for (int i = first; i < N / 4; i += gridDim.x * THREADS) {
        float4 a = reinterpret_cast<const float4 *>(A)[i];
        float4 b = reinterpret_cast<const float4 *>(B)[i];

        sum += a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
    }
    if (first < N % 4)
        sum += A[N - 1 - first] * B[N - 1 - first];

    sum = cg::reduce(warp, sum, cg::plus<float>());
    if (warp.thread_rank() == 0)
        atomicAdd(result, sum);
}

extern "C" void solve(const float *A, const float *B, float *result, int N)
{
    int processors;

    cudaDeviceGetAttribute(&processors, cudaDevAttrMultiProcessorCount, 0);
    dot<<<min(4 * processors, N / (4 * THREADS) + 1), THREADS>>>(A, B, result, N);
}
