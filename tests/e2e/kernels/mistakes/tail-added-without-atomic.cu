// One thread adds the odd last element with a plain += while other blocks add atomically.
// problem: reduction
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

__global__ void sum_pairs(const float *input, float *output, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float sum = block_sum(i < n / 2 ? input[2 * i] + input[2 * i + 1] : 0);
    if (threadIdx.x == 0)
        atomicAdd(output, sum); // here

    if (i == 0 && n % 2 == 1) {
#ifdef FIXED
        atomicAdd(output, input[n - 1]);
#else
        *output += input[n - 1]; // here
#endif
    }
}

extern "C" void solve(const float *input, float *output, int n)
{
    sum_pairs<<<(n + 511) / 512, 256>>>(input, output, n);
}
