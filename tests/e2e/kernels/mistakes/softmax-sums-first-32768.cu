// The grid that sums is capped at 128 blocks and has no loop, so it sees only 32,768 values.
// problem: softmax
// expect: wrong_answer
// diagnostic: wrong_value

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

// Runs as one block.
__global__ void find_max(const float *input, float *peak, int n)
{
    float largest = -INFINITY;
    for (int i = threadIdx.x; i < n; i += 256)
        largest = fmaxf(largest, input[i]);
    largest = block_max(largest);
    if (threadIdx.x == 0)
        *peak = largest;
}

__global__ void sum_exponentials(const float *input, const float *peak, float *total, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float sum = block_sum(i < n ? expf(input[i] - *peak) : 0);
    if (threadIdx.x == 0)
        atomicAdd(total, sum);
}

__global__ void normalize(const float *input, const float *peak, const float *total, float *output,
                          int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        output[i] = expf(input[i] - *peak) / *total; // here
}

extern "C" void solve(const float *input, float *output, int n)
{
    float *scratch;
    cudaMalloc(&scratch, 2 * sizeof(float));
    cudaMemset(scratch, 0, 2 * sizeof(float));

    int blocks = (n + 255) / 256;
    find_max<<<1, 256>>>(input, scratch, n);
#ifdef FIXED
    sum_exponentials<<<blocks, 256>>>(input, scratch, scratch + 1, n);
#else
    sum_exponentials<<<min(blocks, 128), 256>>>(input, scratch, scratch + 1, n);
#endif
    normalize<<<blocks, 256>>>(input, scratch, scratch + 1, output, n);
    cudaFree(scratch);
}
