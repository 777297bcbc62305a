// As in the CUDA guide, only the writers fence, and the last block reads through volatile.
// problem: dot-product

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

__device__ unsigned finished = 0;

__global__ void dot(const float *a, const float *b, volatile float *partials, float *result, int n)
{
    __shared__ bool last;
    float sum = 0;
    for (int i = blockIdx.x * 256 + threadIdx.x; i < n; i += gridDim.x * 256)
        sum += a[i] * b[i];
    sum = block_sum(sum);

    if (threadIdx.x == 0) {
        partials[blockIdx.x] = sum;
        __threadfence();
        last = atomicAdd(&finished, 1) == gridDim.x - 1;
    }
    __syncthreads();

    if (last) {
        sum = block_sum(threadIdx.x < gridDim.x ? partials[threadIdx.x] : 0);
        if (threadIdx.x == 0) {
            *result = sum;
            finished = 0;
        }
    }
}

extern "C" void solve(const float *a, const float *b, float *result, int n)
{
    int blocks = min((n + 255) / 256, 256);
    float *partials;
    cudaMalloc(&partials, blocks * sizeof(float));
    dot<<<blocks, 256>>>(a, b, partials, result, n);
    cudaFree(partials);
}
