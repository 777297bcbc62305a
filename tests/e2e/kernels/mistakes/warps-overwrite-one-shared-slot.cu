// Warps index the shared sums by lane instead of by warp, so they all write the first slot.
// problem: reduction
// expect: wrong_answer
// diagnostic: race

// Every lane gets the sum.
__device__ float warp_sum(float value)
{
    for (int offset = 16; offset > 0; offset /= 2)
        value += __shfl_xor_sync(0xffffffff, value, offset);
    return value;
}

__global__ void sum_all(const float *input, float *output, int n)
{
    __shared__ float sums[8];
    int lane = threadIdx.x % 32;
    if (threadIdx.x < 8)
        sums[threadIdx.x] = 0;
    __syncthreads();

    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float sum = warp_sum(i < n ? input[i] : 0);
    if (lane == 0) {
#ifdef FIXED
        sums[threadIdx.x / 32] = sum;
#else
        sums[lane] = sum; // here
#endif
    }
    __syncthreads();

    if (threadIdx.x < 8)
        atomicAdd(output, sums[threadIdx.x]);
}

extern "C" void solve(const float *input, float *output, int n)
{
    sum_all<<<(n + 255) / 256, 256>>>(input, output, n);
}
