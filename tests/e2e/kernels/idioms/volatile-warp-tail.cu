// The last warp finishes a tree sum through a volatile pointer, with no barrier between levels.
// problem: reduction
__device__ void finish_in_warp(volatile float *sums, int t)
{
    sums[t] += sums[t + 32];
    sums[t] += sums[t + 16];
    sums[t] += sums[t + 8];
    sums[t] += sums[t + 4];
    sums[t] += sums[t + 2];
    sums[t] += sums[t + 1];
}

__global__ void sum_all(const float *input, float *output, int n)
{
    __shared__ float sums[256];
    int t = threadIdx.x;
    float sum = 0;
    for (int i = blockIdx.x * 256 + t; i < n; i += gridDim.x * 256)
        sum += input[i];
    sums[t] = sum;
    __syncthreads();

    for (int half = 128; half > 32; half /= 2) {
        if (t < half)
            sums[t] += sums[t + half];
        __syncthreads();
    }
    if (t < 32)
        finish_in_warp(sums, t);
    if (t == 0)
        atomicAdd(output, sums[0]);
}

extern "C" void solve(const float *input, float *output, int n)
{
    sum_all<<<min((n + 255) / 256, 128), 256>>>(input, output, n);
}
