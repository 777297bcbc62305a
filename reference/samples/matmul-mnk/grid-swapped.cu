// expect: wrong_answer
// The grid is sized with rows along x, but the kernel takes them from y. Square matrices hide it.
__global__ void kernel(const float *A, const float *B, float *C, int M, int N, int K)
{
    int row = blockIdx.y * 16 + threadIdx.y;
    int column = blockIdx.x * 16 + threadIdx.x;

    if (row < M && column < K) {
        float sum = 0;

        for (int n = 0; n < N; n++)
            sum += A[row * N + n] * B[n * K + column];
        C[row * K + column] = sum;
    }
}

extern "C" void solve(const float *A, const float *B, float *C, int M, int N, int K)
{
    kernel<<<dim3((M + 15) / 16, (K + 15) / 16), dim3(16, 16)>>>(A, B, C, M, N, K);
}
