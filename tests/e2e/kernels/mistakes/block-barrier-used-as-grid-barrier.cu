// The first block adds up every block's partial sum after only a __syncthreads.
// problem: dot-product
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

__device__ void add_partials(const float *partials, float *result, int count)
{
    float sum = 0;
    for (int i = threadIdx.x; i < count; i += 256)
        sum += partials[i]; // here
    sum = block_sum(sum);
    if (threadIdx.x == 0)
        *result = sum;
}

__global__ void dot(const float *a, const float *b, float *partials, float *result, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float sum = block_sum(i < n ? a[i] * b[i] : 0);
    if (threadIdx.x == 0)
        partials[blockIdx.x] = sum; // here
#ifndef FIXED
    __syncthreads();
    if (blockIdx.x == 0)
        add_partials(partials, result, gridDim.x);
#endif
}

__global__ void finish(const float *partials, float *result, int count)
{
    add_partials(partials, result, count);
}

extern "C" void solve(const float *a, const float *b, float *result, int n)
{
    int blocks = (n + 255) / 256;
    float *partials;
    cudaMalloc(&partials, blocks * sizeof(float));
    cudaMemset(partials, 0, blocks * sizeof(float));
    dot<<<blocks, 256>>>(a, b, partials, result, n);
#ifdef FIXED
    finish<<<1, 256>>>(partials, result, blocks);
#endif
    cudaFree(partials);
}
