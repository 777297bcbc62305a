// An event marks the end of the first kernel, but the second kernel's stream never waits for it.
// problem: softmax
// expect: wrong_answer
// diagnostic: race

// Every thread of a block of 256 gets the sum.
__device__ float block_sum(float value)
{
    __shared__ float sums[8];
    for (int offset = 16; offset > 0; offset /= 2)
        value += __shfl_xor_sync(0xffffffff, value, offset);
    if (threadIdx.x % 32 == 0)
        sums[threadIdx.x / 32] = value;
    __syncthreads();

    float total = 0;
    for (int warp = 0; warp < 8; warp++)
        total += sums[warp];
    __syncthreads();
    return total;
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

__device__ float2 peak_and_sum;

__global__ void measure(const float *input, int n)
{
    float peak = -INFINITY;
    for (int i = threadIdx.x; i < n; i += 256)
        peak = fmaxf(peak, input[i]);
    peak = block_max(peak);

    float sum = 0;
    for (int i = threadIdx.x; i < n; i += 256)
        sum += expf(input[i] - peak);
    sum = block_sum(sum);
    if (threadIdx.x == 0)
        peak_and_sum = make_float2(peak, sum); // here
}

__global__ void normalize(const float *input, float *output, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        output[i] = expf(input[i] - peak_and_sum.x) / peak_and_sum.y; // here
}

extern "C" void solve(const float *input, float *output, int n)
{
    cudaStream_t first, second;
    cudaStreamCreate(&first);
    cudaStreamCreate(&second);
    cudaEvent_t measured;
    cudaEventCreate(&measured);

    measure<<<1, 256, 0, first>>>(input, n);
    cudaEventRecord(measured, first);
#ifdef FIXED
    cudaStreamWaitEvent(second, measured);
#endif
    normalize<<<(n + 255) / 256, 256, 0, second>>>(input, output, n);

    cudaDeviceSynchronize();
    cudaEventDestroy(measured);
    cudaStreamDestroy(first);
    cudaStreamDestroy(second);
}
