// In double precision, rounded to float once.
__global__ void add_up(const float *input, int count, double *total)
{
    double sum = 0;

    for (long i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x)
        sum += input[i];
    for (int offset = 16; offset > 0; offset /= 2)
        sum += __shfl_down_sync(0xffffffff, sum, offset);
    if (threadIdx.x % 32 == 0)
        atomicAdd(total, sum);
}

__global__ void finish(const double *total, float *output)
{
    *output = *total;
}

extern "C" void solve(const float *input, float *output, int N)
{
    double *total;

    cudaMalloc(&total, sizeof *total);
    cudaMemset(total, 0, sizeof *total);
    add_up<<<min(N / 4096 + 1, 1024), 256>>>(input, N, total);
    finish<<<1, 1>>>(total, output);
    cudaFree(total);
}
