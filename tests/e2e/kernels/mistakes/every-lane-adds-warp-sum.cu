// All 32 lanes add their warp's sum to the total, so every output is 32 times too small.
// problem: softmax
// expect: wrong_answer
// diagnostic: wrong_value
// says: factor

// Every lane gets the sum.
__device__ float warp_sum(float value)
{
    for (int offset = 16; offset > 0; offset /= 2)
        value += __shfl_xor_sync(0xffffffff, value, offset);
    return value;
}

// Every thread of a block of 256 gets the maximum.
__device__ float block_max(float value)
{
    __shared__ float maxima[8];
    for (int offset = 16; offset > 0; offset /= 2)
        value = fmaxf(value, __shfl_xor_sync(0xffffffff, value, offset));
    if (threadIdx.x % 32 == 0)
        maxima[threadIdx.x / 32] = value;
    __syncthreads();

    for (int warp = 0; warp < 8; warp++)
        value = fmaxf(value, maxima[warp]);
    __syncthreads();
    return value;
}

__global__ void softmax(const float *input, float *output, int n)
{
    __shared__ float total;
    if (threadIdx.x == 0)
        total = 0;

    float peak = -INFINITY;
    for (int i = threadIdx.x; i < n; i += 256)
        peak = fmaxf(peak, input[i]);
    peak = block_max(peak);

    float sum = 0;
    for (int i = threadIdx.x; i < n; i += 256)
        sum += expf(input[i] - peak);
    sum = warp_sum(sum);
#ifdef FIXED
    if (threadIdx.x % 32 == 0)
#endif
        atomicAdd(&total, sum);
    __syncthreads();

    for (int i = threadIdx.x; i < n; i += 256)
        output[i] = expf(input[i] - peak) / total; // here
}

extern "C" void solve(const float *input, float *output, int n)
{
    softmax<<<1, 256>>>(input, output, n);
}
