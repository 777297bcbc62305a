// In double precision, rounded to float once.
__global__ void add_products(const float *A, const float *B, int count, double *total)
{
    double sum = 0;

    for (long i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x)
        sum += (double)A[i] * B[i];
    for (int offset = 16; offset > 0; offset /= 2)
        sum += __shfl_down_sync(0xffffffff, sum, offset);
    if (threadIdx.x % 32 == 0)
        atomicAdd(total, sum);
}

__global__ void finish(const double *total, float *result)
{
    *result = *total;
}

extern "C" void solve(const float *A, const float *B, float *result, int N)
{
    double *total;

    cudaMalloc(&total, sizeof *total);
    cudaMemset(total, 0, sizeof *total);
    add_products<<<min(N / 4096 + 1, 1024), 256>>>(A, B, N, total);
    finish<<<1, 1>>>(total, result);
    cudaFree(total);
}
