// One warp takes the last six steps, with no loop and no barrier for the whole block.
constexpr int THREADS = 256;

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
    int i = blockIdx.x * 2 * THREADS + t;

    sums[t] = (i < N ? input[i] : 0) + (i + THREADS < N ? input[i + THREADS] : 0);
    __syncthreads();

    for (int stride = blockDim.x / 2; stride > 32; stride /= 2) {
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
    sum<<<(N + 2 * THREADS - 1) / (2 * THREADS), THREADS>>>(input, output, N);
}
