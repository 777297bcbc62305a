// A thread for each row of C.
__global__ void multiply(const float *A, const float *B, float *C, int M, int N, int K)
{
    int row = blockIdx.x * blockDim.x + threadIdx.x;

    for (int column = 0; row < M && column < N; column++) {
        float sum = 0;

        for (int k = 0; k < K; k++)
            sum += A[row * K + k] * B[k * N + column];
        C[row * N + column] = sum;
    }
}

extern "C" void solve(const float *A, const float *B, float *C, int M, int N, int K)
{
    multiply<<<(M + 63) / 64, 64>>>(A, B, C, M, N, K);
}
