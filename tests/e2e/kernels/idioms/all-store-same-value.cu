// Every thread stores the same value in one shared word, and every block in one global word.
// problem: mse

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

__device__ float scale;

__global__ void sum_squares(const float *predictions, const float *targets, float *mse, int n)
{
    __shared__ float total;
    float sum = 0;
    for (int i = blockIdx.x * 256 + threadIdx.x; i < n; i += gridDim.x * 256) {
        float error = predictions[i] - targets[i];
        sum += error * error;
    }
    total = block_sum(sum);
    scale = 1.0f / n;
    __syncthreads();
    if (threadIdx.x == 0)
        atomicAdd(mse, total);
}

__global__ void divide(float *mse)
{
    *mse *= scale;
}

extern "C" void solve(const float *predictions, const float *targets, float *mse, int n)
{
    sum_squares<<<min((n + 255) / 256, 128), 256>>>(predictions, targets, mse, n);
    divide<<<1, 1>>>(mse);
}
