// The block that counts itself last, after a fence, reads every partial sum with all its threads.
// problem: reduction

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

__device__ float partials[512];
__device__ unsigned finished = 0;

__global__ void sum_all(const float *input, float *output, int n)
{
    __shared__ bool last;
    float sum = 0;
    for (int i = blockIdx.x * 256 + threadIdx.x; i < n; i += gridDim.x * 256)
        sum += input[i];
    sum = block_sum(sum);

    if (threadIdx.x == 0) {
        partials[blockIdx.x] = sum;
        __threadfence();
        // The counter wraps to zero, ready for the next call.
        last = atomicInc(&finished, gridDim.x - 1) == gridDim.x - 1;
        __threadfence();
    }
    __syncthreads();
    if (!last)
        return;

    sum = 0;
    for (int block = threadIdx.x; block < gridDim.x; block += 256)
        sum += partials[block];
    sum = block_sum(sum);
    if (threadIdx.x == 0)
        *output = sum;
}

extern "C" void solve(const float *input, float *output, int n)
{
    sum_all<<<min((n + 255) / 256, 512), 256>>>(input, output, n);
}
