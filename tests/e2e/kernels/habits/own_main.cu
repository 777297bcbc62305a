// A test harness that needs what the judge lacks. None of it is reached from solve.
#include <cstdio>

#include <cublas_v2.h>

__global__ void relu(const float *input, float *output, int N)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;

    if (i < N)
        output[i] = fmaxf(input[i], 0.0f);
}

extern "C" void solve(const float *input, float *output, int N)
{
    relu<<<(N + 255) / 256, 256>>>(input, output, N);
}

int main()
{
    cublasHandle_t handle;
    float *managed;

    cublasCreate(&handle);
    cudaMallocManaged(&managed, 400);
    solve(managed, managed, 100);
    puts("main ran");
}
