// Loads of four floats, shuffles in place of the tree, and just enough blocks to fill the card.
constexpr int THREADS = 512;
constexpr int BLOCKS_PER_MULTIPROCESSOR = 4;

__device__ float across_warp(float value)
{
    for (int offset = 16; offset > 0; offset /= 2)
        value += __shfl_down_sync(0xffffffff, value, offset);
    return value;
}

__global__ void sum(const float *__restrict__ input, float *output, int N)
{
    __shared__ float of_warps[THREADS / 32];
    int t = threadIdx.x;
    int first = blockIdx.x * THREADS + t;
    float own = first < N % 4 ? input[N - 1 - first] : 0;

#pragma unroll 4
    for (int i = first; i < N / 4; i += gridDim.x * THREADS) {
        float4 four = ((const float4 *)input)[i];

        own += (four.x + four.y) + (four.z + four.w);
    }

    own = across_warp(own);
    if (t % 32 == 0)
        of_warps[t / 32] = own;
    __syncthreads();

    if (t < 32)
        own = across_warp(t < THREADS / 32 ? of_warps[t] : 0);
    if (t == 0)
        atomicAdd(output, own);
}

static int count_multiprocessors()
{
    int count;

    cudaDeviceGetAttribute(&count, cudaDevAttrMultiProcessorCount, 0);
    return count;
}

extern "C" void solve(const float *input, float *output, int N)
{
    int needed = (N + 4 * THREADS - 1) / (4 * THREADS);
    int blocks = min(needed, count_multiprocessors() * BLOCKS_PER_MULTIPROCESSOR);

    sum<<<blocks, THREADS>>>(input, output, N);
}
