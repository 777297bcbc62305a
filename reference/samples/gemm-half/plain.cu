// expect: accepted
// One thread for each element of C, with the sum in a float.
#include <cuda_fp16.h>

__global__ void kernel(const half *A, const half *B, half *C, int M, int N, int K, float alpha,
                       float beta)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float sum = 0;

    if (i >= M * N)
        return;
    for (int k = 0; k < K; k++)
        sum += (float)A[i / N * K + k] * (float)B[k * N + i % N];
    C[i] = alpha * sum + beta * (float)C[i];
}

extern "C" void solve(const half *A, const half *B, half *C, int M, int N, int K, float alpha,
                      float beta)
{
    kernel<<<(M * N + 255) / 256, 256>>>(A, B, C, M, N, K, alpha, beta);
}
