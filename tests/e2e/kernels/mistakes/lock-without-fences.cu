// Blocks add to the result under a spin lock that has no fence on either side.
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

__device__ int lock = 0;

__global__ void dot(const float *a, const float *b, float *result, int n)
{
    float sum = 0;
    for (int i = blockIdx.x * 256 + threadIdx.x; i < n; i += gridDim.x * 256)
        sum += a[i] * b[i];
    sum = block_sum(sum);
    if (threadIdx.x != 0)
        return;

    while (atomicCAS(&lock, 0, 1) != 0) {
    }
#ifdef FIXED
    __threadfence();
#endif
    *result += sum; // here
#ifdef FIXED
    __threadfence();
#endif
    atomicExch(&lock, 0);
}

extern "C" void solve(const float *a, const float *b, float *result, int n)
{
    int blocks = min((n + 255) / 256, 512);
    dot<<<blocks, 256>>>(a, b, result, n);
}
