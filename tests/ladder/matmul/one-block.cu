// One block strides over C.
__global__ void multiply(const float *A, const float *B, float *C, int M, int N, int K)
{
    for (int i = threadIdx.x; i < M * N; i += blockDim.x) {
        int row = i / N;
        int column = i % N;
        float sum = 0;

        for (int k = 0; k < K; k++)
            sum += A[row * K + k] * B[k * N + column];
        C[row * N + column] = sum;
    }
}

extern "C" void solve(const float *A, const float *B, float *C, int M, int N, int K)
{
    multiply<<<1, 1024>>>(A, B, C, M, N, K);
}
