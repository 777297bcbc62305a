#include <cuda_fp16.h>

__global__ void multiply(const half *A, const half *B, float *C, int N, int K)
{
    int row = blockIdx.x;

    for (int column = threadIdx.x; column < N; column += blockDim.x) {
        float sum = 0;

        for (int k = 0; k < K; k++)
            sum += __half2float(A[row * K + k]) * __half2float(B[column * K + k]);
        C[row * N + column] = sum;
    }
}

extern "C" void solve(const half *A, const half *B, float *C, int M, int N, int K)
{
    multiply<<<M, 128>>>(A, B, C, N, K);
}
