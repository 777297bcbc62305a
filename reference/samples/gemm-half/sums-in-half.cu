// expect: wrong_answer
// Keeps the running sum in a half, which loses the small products once the sum is large.
#include <cuda_fp16.h>

__global__ void kernel(const half *A, const half *B, half *C, int N, int K, half alpha, half beta)
{
    for (int column = threadIdx.x; column < N; column += blockDim.x) {
        half *element = &C[blockIdx.x * N + column];
        half sum = 0.0f;

        for (int k = 0; k < K; k++)
            sum = __hfma(A[blockIdx.x * K + k], B[k * N + column], sum);
        *element = __hfma(alpha, sum, __hmul(beta, *element));
    }
}

extern "C" void solve(const half *A, const half *B, half *C, int M, int N, int K, float alpha,
                      float beta)
{
    kernel<<<M, 128>>>(A, B, C, N, K, alpha, beta);
}
