// matmul by cuBLAS in fp32, for standalone.cu.
#include <cublas_v2.h>

static void solve(const float *A, const float *B, float *C, int M, int N, int K)
{
    static cublasHandle_t handle;
    const float one = 1, zero = 0;

    if (!handle)
        cublasCreate(&handle);
    cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, N, M, K, &one, B, N, A, K, &zero, C, N);
}
