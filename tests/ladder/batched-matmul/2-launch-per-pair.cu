// The host loops over the pairs, and launches a plain kernel with a thread for each output.
constexpr int SIDE = 16;

__global__ void multiply(const float *A, const float *B, float *C, int M, int N, int K)
{
    int row = blockIdx.y * SIDE + threadIdx.y;
    int column = blockIdx.x * SIDE + threadIdx.x;
    float sum = 0;

    if (row >= M || column >= N)
        return;
    for (int k = 0; k < K; k++)
        sum += A[row * K + k] * B[k * N + column];
    C[row * N + column] = sum;
}

extern "C" void solve(const float *A, const float *B, float *C, int BATCH, int M, int N, int K)
{
    dim3 grid((N + SIDE - 1) / SIDE, (M + SIDE - 1) / SIDE);

    for (size_t b = 0; b < BATCH; b++)
        multiply<<<grid, dim3(SIDE, SIDE)>>>(A + b * M * K, B + b * K * N, C + b * M * N, M, N, K);
}
