// A thread works out a whole row of one product, so there are few threads, each with a long job.
constexpr int THREADS = 64;

__global__ void multiply(const float *A, const float *B, float *C, int rows, int M, int N, int K)
{
    int row = blockIdx.x * THREADS + threadIdx.x;

    if (row >= rows)
        return;
    B += (size_t)(row / M) * K * N;
    for (int column = 0; column < N; column++) {
        float sum = 0;

        for (int k = 0; k < K; k++)
            sum += A[(size_t)row * K + k] * B[k * N + column];
        C[(size_t)row * N + column] = sum;
    }
}

extern "C" void solve(const float *A, const float *B, float *C, int BATCH, int M, int N, int K)
{
    multiply<<<(BATCH * M + THREADS - 1) / THREADS, THREADS>>>(A, B, C, BATCH * M, M, N, K);
}
