// Each thread sums many elements in a register first, so the tree is paid for far less often.
constexpr int THREADS = 256;
constexpr int MOST_BLOCKS = 1024;

// Every lane reads before any writes, as a warp need not run in lockstep.
__device__ void sum_last_warp(float *sums, int t)
{
    float own = sums[t];

#pragma unroll
    for (int stride = 32; stride > 0; stride /= 2) {
        own += sums[t + stride];
        __syncwarp();
        sums[t] = own;
        __syncwarp();
    }
}

__global__ void sum(const float *input, float *output, int N)
{
    __shared__ float sums[THREADS];
    int t = threadIdx.x;
    float own = 0;

    for (int i = blockIdx.x * 2 * THREADS + t; i < N; i += gridDim.x * 2 * THREADS)
        own += input[i] + (i + THREADS < N ? input[i + THREADS] : 0);
    sums[t] = own;
    __syncthreads();

#pragma unroll
    for (int stride = THREADS / 2; stride > 32; stride /= 2) {
        if (t < stride)
            sums[t] += sums[t + stride];
        __syncthreads();
    }
    if (t < 32)
        sum_last_warp(sums, t);
    if (t == 0)
        atomicAdd(output, sums[0]);
}

extern "C" void solve(const float *input, float *output, int N)
{
    int blocks = min((N + 2 * THREADS - 1) / (2 * THREADS), MOST_BLOCKS);

    sum<<<blocks, THREADS>>>(input, output, N);
}
