// Every row's block passes its sum to its threads through the same global variable.
// problem: softmax-rows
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

__global__ void softmax(const float *input, float *output, float *sums, int cols)
{
    input += blockIdx.x * cols;
    output += blockIdx.x * cols;
#ifdef FIXED
    sums += blockIdx.x;
#endif

    float peak = -INFINITY;
    for (int c = threadIdx.x; c < cols; c += 256)
        peak = fmaxf(peak, input[c]);
    peak = block_max(peak);

    float sum = 0;
    for (int c = threadIdx.x; c < cols; c += 256)
        sum += expf(input[c] - peak);
    sum = block_sum(sum);
    if (threadIdx.x == 0)
        *sums = sum; // here
    __syncthreads();

    for (int c = threadIdx.x; c < cols; c += 256)
        output[c] = expf(input[c] - peak) / *sums; // here
}

extern "C" void solve(const float *input, float *output, int rows, int cols)
{
    float *sums;
    cudaMalloc(&sums, rows * sizeof(float));
    softmax<<<rows, 256>>>(input, output, sums, cols);
    cudaFree(sums);
}
