// A block counts itself as finished with no fence after storing its partial sum.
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

__device__ float partials[512];

__global__ void sum_all(const float *input, float *output, unsigned *finished, int n)
{
    float sum = 0;
    for (int i = blockIdx.x * 256 + threadIdx.x; i < n; i += gridDim.x * 256)
        sum += input[i];
    sum = block_sum(sum);
    if (threadIdx.x != 0)
        return;

    partials[blockIdx.x] = sum; // here
#ifdef FIXED
    __threadfence();
#endif
    if (atomicAdd(finished, 1) != gridDim.x - 1)
        return;

    __threadfence();
    float total = 0;
    for (int block = 0; block < gridDim.x; block++)
        total += partials[block]; // here
    *output = total;
}

extern "C" void solve(const float *input, float *output, int n)
{
    int blocks = min((n + 255) / 256, 512);
    unsigned *finished;
    cudaMalloc(&finished, sizeof(unsigned));
    cudaMemset(finished, 0, sizeof(unsigned));
    sum_all<<<blocks, 256>>>(input, output, finished, n);
    cudaFree(finished);
}
