// The kernel that divides the total runs on a different stream from the one that sums it.
// problem: mse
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

__global__ void sum_squares(const float *predictions, const float *targets, float *mse, int n)
{
    float sum = 0;
    for (int i = blockIdx.x * 256 + threadIdx.x; i < n; i += gridDim.x * 256) {
        float error = predictions[i] - targets[i];
        sum += error * error;
    }
    sum = block_sum(sum);
    if (threadIdx.x == 0)
        atomicAdd(mse, sum); // here
}

__global__ void divide(float *mse, int n)
{
    *mse /= n; // here
}

extern "C" void solve(const float *predictions, const float *targets, float *mse, int n)
{
    cudaStream_t first, second;
    cudaStreamCreate(&first);
    cudaStreamCreate(&second);

    int blocks = min((n + 255) / 256, 512);
    sum_squares<<<blocks, 256, 0, first>>>(predictions, targets, mse, n);
#ifdef FIXED
    cudaStreamSynchronize(first);
#endif
    divide<<<1, 1, 0, second>>>(mse, n);

    cudaDeviceSynchronize();
    cudaStreamDestroy(first);
    cudaStreamDestroy(second);
}
