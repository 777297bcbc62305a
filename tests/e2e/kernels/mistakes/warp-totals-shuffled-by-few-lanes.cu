// Only eight lanes add up the warps' sums, with a shuffle that reaches for all 32.
// problem: reduction
// expect: warned
// diagnostic: barrier

__device__ float warp_sum(float value)
{
    for (int offset = 16; offset > 0; offset /= 2)
        value += __shfl_down_sync(0xffffffff, value, offset); // here
    return value;
}

__global__ void sum_blocks(const float *input, float *partials, int n)
{
    __shared__ float sums[8];
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float sum = warp_sum(i < n ? input[i] : 0);

    if (threadIdx.x % 32 == 0)
        sums[threadIdx.x / 32] = sum;
    __syncthreads();

#ifdef FIXED
    if (threadIdx.x < 32)
        sum = warp_sum(threadIdx.x < 8 ? sums[threadIdx.x] : 0);
#else
    if (threadIdx.x < 8)
        sum = warp_sum(sums[threadIdx.x]);
#endif
    if (threadIdx.x == 0)
        partials[blockIdx.x] = sum;
}

__global__ void sum_partials(const float *partials, float *output, int count)
{
    float sum = 0;

    for (int i = threadIdx.x; i < count; i += 32)
        sum += partials[i];
    sum = warp_sum(sum);
    if (threadIdx.x == 0)
        *output = sum;
}

extern "C" void solve(const float *input, float *output, int n)
{
    int blocks = (n + 255) / 256;
    float *partials;

    cudaMalloc(&partials, blocks * sizeof(float));
    sum_blocks<<<blocks, 256>>>(input, partials, n);
    sum_partials<<<1, 32>>>(partials, output, blocks);
    cudaFree(partials);
}
