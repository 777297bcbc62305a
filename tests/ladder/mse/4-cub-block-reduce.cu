// Each thread loads 16 pairs before it adds any, and CUB reduces the block.
#include <cub/block/block_reduce.cuh>

constexpr int THREADS = 256;
constexpr int EACH = 16;

__global__ void mean_square(const float *__restrict__ predictions,
                            const float *__restrict__ targets, float *mse, int N)
{
    using Reduce = cub::BlockReduce<float, THREADS>;
    __shared__ Reduce::TempStorage storage;
    float errors[EACH], sum = 0;

    for (int j = 0; j < EACH; j++) {
        int i = (blockIdx.x * EACH + j) * THREADS + threadIdx.x;

        errors[j] = i < N ? predictions[i] - targets[i] : 0;
    }
    for (int j = 0; j < EACH; j++)
        sum += errors[j] * errors[j];

    sum = Reduce(storage).Sum(sum);
    if (threadIdx.x == 0)
        atomicAdd(mse, sum / N);
}

extern "C" void solve(const float *predictions, const float *targets, float *mse, int N)
{
    mean_square<<<(N + THREADS * EACH - 1) / (THREADS * EACH), THREADS>>>(predictions, targets, mse,
                                                                          N);
}
