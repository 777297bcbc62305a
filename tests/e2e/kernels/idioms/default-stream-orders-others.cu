// Two streams add atomically to one total, between work that the default stream orders implicitly.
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

__device__ float total;

__global__ void clear()
{
    total = 0;
}

__global__ void sum_squares(const float *predictions, const float *targets, int begin, int end)
{
    float sum = 0;
    for (int i = begin + blockIdx.x * 256 + threadIdx.x; i < end; i += gridDim.x * 256) {
        float error = predictions[i] - targets[i];
        sum += error * error;
    }
    sum = block_sum(sum);
    if (threadIdx.x == 0)
        atomicAdd(&total, sum);
}

__global__ void divide(float *mse, int n)
{
    *mse = total / n;
}

extern "C" void solve(const float *predictions, const float *targets, float *mse, int n)
{
    cudaStream_t first, second;
    cudaStreamCreate(&first);
    cudaStreamCreate(&second);

    int blocks = min(n / 512 + 1, 64);
    clear<<<1, 1>>>();
    sum_squares<<<blocks, 256, 0, first>>>(predictions, targets, 0, n / 2);
    sum_squares<<<blocks, 256, 0, second>>>(predictions, targets, n / 2, n);
    divide<<<1, 1>>>(mse, n);

    cudaStreamDestroy(first);
    cudaStreamDestroy(second);
}
