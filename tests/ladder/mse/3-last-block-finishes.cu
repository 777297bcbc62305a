// Blocks store their sums and count themselves off, and the last to finish adds the sums up.
constexpr int THREADS = 256;
constexpr int MOST_BLOCKS = 256;

__device__ float of_blocks[MOST_BLOCKS];
__device__ unsigned finished;

__device__ float block_sum(float value)
{
    __shared__ float sums[THREADS];

    sums[threadIdx.x] = value;
    __syncthreads();
    for (int half = THREADS / 2; half > 0; half /= 2) {
        if (threadIdx.x < half)
            sums[threadIdx.x] += sums[threadIdx.x + half];
        __syncthreads();
    }
    return threadIdx.x == 0 ? sums[0] : 0;
}

__global__ void mean_square(const float *predictions, const float *targets, float *mse, int N)
{
    __shared__ bool last;
    float sum = 0;

    for (int i = blockIdx.x * THREADS + threadIdx.x; i < N; i += gridDim.x * THREADS) {
        float error = predictions[i] - targets[i];

        sum += error * error;
    }
    sum = block_sum(sum);
    if (threadIdx.x == 0) {
        of_blocks[blockIdx.x] = sum;
        __threadfence();
        last = atomicInc(&finished, gridDim.x - 1) == gridDim.x - 1;
        __threadfence();
    }
    __syncthreads();
    if (!last)
        return;

    sum = block_sum(threadIdx.x < gridDim.x ? __ldcg(&of_blocks[threadIdx.x]) : 0);
    if (threadIdx.x == 0)
        *mse = sum / N;
}

extern "C" void solve(const float *predictions, const float *targets, float *mse, int N)
{
    mean_square<<<min(MOST_BLOCKS, (N + THREADS - 1) / THREADS), THREADS>>>(predictions, targets,
                                                                            mse, N);
}
