// Host code divides the total through the device pointer.
// problem: mse
// expect: runtime_error
// diagnostic: crash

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

__global__ void sum_squares(const float *predictions, const float *targets, float *total, int n)
{
    float sum = 0;
    for (int i = blockIdx.x * 256 + threadIdx.x; i < n; i += gridDim.x * 256) {
        float error = predictions[i] - targets[i];
        sum += error * error;
    }
    sum = block_sum(sum);
    if (threadIdx.x == 0)
        atomicAdd(total, sum);
}

__global__ void divide(float *total, int n)
{
    *total /= n;
}

extern "C" void solve(const float *predictions, const float *targets, float *mse, int n)
{
    int blocks = min((n + 255) / 256, 512);
    sum_squares<<<blocks, 256>>>(predictions, targets, mse, n);
    cudaDeviceSynchronize();
#ifdef FIXED
    divide<<<1, 1>>>(mse, n);
#else
    *mse /= n; // here
#endif
}
