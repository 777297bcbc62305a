// Every block stores its own sum in the result instead of adding to it.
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

__global__ void dot(const float *a, const float *b, float *result, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float sum = block_sum(i < n ? a[i] * b[i] : 0);
    if (threadIdx.x != 0)
        return;
#ifdef FIXED
    atomicAdd(result, sum);
#else
    *result = sum; // here
#endif
}

extern "C" void solve(const float *a, const float *b, float *result, int n)
{
    dot<<<(n + 255) / 256, 256>>>(a, b, result, n);
}
