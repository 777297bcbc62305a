// In double precision, rounded to float once.
__global__ void add_squares(const float *predictions, const float *targets, int count,
                            double *total)
{
    double sum = 0;

    for (long i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x) {
        double error = (double)predictions[i] - targets[i];

        sum += error * error;
    }
    for (int offset = 16; offset > 0; offset /= 2)
        sum += __shfl_down_sync(0xffffffff, sum, offset);
    if (threadIdx.x % 32 == 0)
        atomicAdd(total, sum);
}

__global__ void finish(const double *total, float *mse, int count)
{
    *mse = *total / count;
}

extern "C" void solve(const float *predictions, const float *targets, float *mse, int N)
{
    double *total;

    cudaMalloc(&total, sizeof *total);
    cudaMemset(total, 0, sizeof *total);
    add_squares<<<min(N / 4096 + 1, 1024), 256>>>(predictions, targets, N, total);
    finish<<<1, 1>>>(total, mse, N);
    cudaFree(total);
}
