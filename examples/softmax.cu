// Softmax in two launches. Each block finds the maximum of its share and the sum of exponentials
// against it, in one pass; then every block merges those few parts and writes its share.
#include <cfloat>

constexpr int THREADS = 256;
constexpr int WARPS = THREADS / 32;

struct Part {
    float maximum;
    float sum;
};

__device__ Part parts[THREADS];

__device__ Part merge(Part a, Part b)
{
    float maximum = fmaxf(a.maximum, b.maximum);

    return {maximum, a.sum * __expf(a.maximum - maximum) + b.sum * __expf(b.maximum - maximum)};
}

// Gives every thread the merger of the whole block's parts.
__device__ Part merge_block(Part part)
{
    __shared__ Part of_warp[WARPS];

    for (int offset = 16; offset > 0; offset /= 2)
        part = merge(part, {__shfl_xor_sync(~0u, part.maximum, offset),
                            __shfl_xor_sync(~0u, part.sum, offset)});
    if (threadIdx.x % 32 == 0)
        of_warp[threadIdx.x / 32] = part;
    __syncthreads();

    part = of_warp[0];
    for (int warp = 1; warp < WARPS; warp++)
        part = merge(part, of_warp[warp]);
    return part;
}

__global__ void find_parts(const float *input, int N)
{
    Part part = {-FLT_MAX, 0};

    for (long i = blockIdx.x * THREADS + threadIdx.x; i < N; i += gridDim.x * THREADS)
        part = merge(part, {input[i], 1});

    part = merge_block(part);
    if (threadIdx.x == 0)
        parts[blockIdx.x] = part;
}

__global__ void normalise(const float *input, float *output, int N)
{
    Part all = merge_block(threadIdx.x < gridDim.x ? parts[threadIdx.x] : Part{-FLT_MAX, 0});
    float scale = 1 / all.sum;

    for (long i = blockIdx.x * THREADS + threadIdx.x; i < N; i += gridDim.x * THREADS)
        output[i] = __expf(input[i] - all.maximum) * scale;
}

extern "C" void solve(const float *input, float *output, int N)
{
    int blocks = min((N - 1) / THREADS + 1, THREADS);

    find_parts<<<blocks, THREADS>>>(input, N);
    normalise<<<blocks, THREADS>>>(input, output, N);
}
