// The first thread divides the total by N while other blocks are still adding to it.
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

__global__ void mean_square(const float *predictions, const float *targets, float *mse, int n)
{
    float sum = 0;
    for (int i = blockIdx.x * 256 + threadIdx.x; i < n; i += gridDim.x * 256) {
        float error = predictions[i] - targets[i];
        sum += error * error;
    }
    sum = block_sum(sum);
    if (threadIdx.x != 0)
        return;

#ifdef FIXED
    atomicAdd(mse, sum / n);
#else
    atomicAdd(mse, sum); // here
    if (blockIdx.x == 0)
        *mse /= n; // here
#endif
}

extern "C" void solve(const float *predictions, const float *targets, float *mse, int n)
{
    int blocks = min((n + 255) / 256, 512);
    mean_square<<<blocks, 256>>>(predictions, targets, mse, n);
}
