// Each thread keeps 4 by 4 sums in registers, and leaves the sharing of inputs to the L1 cache.
constexpr int SIDE = 16;
constexpr int EACH = 4;
constexpr int TILE = SIDE * EACH;

__global__ void multiply(const float *__restrict__ A, const float *__restrict__ B,
                         float *__restrict__ C, int M, int N, int K)
{
    int top = blockIdx.y * TILE + threadIdx.y, left = blockIdx.x * TILE + threadIdx.x;
    float sums[EACH][EACH] = {};

    A += (size_t)blockIdx.z * M * K;
    B += (size_t)blockIdx.z * K * N;
    C += (size_t)blockIdx.z * M * N;
    for (int k = 0; k < K; k++) {
        float a[EACH], b[EACH];

        for (int i = 0; i < EACH; i++) {
            a[i] = A[min(top + i * SIDE, M - 1) * K + k];
            b[i] = B[k * N + min(left + i * SIDE, N - 1)];
        }
        for (int i = 0; i < EACH; i++)
            for (int j = 0; j < EACH; j++)
                sums[i][j] += a[i] * b[j];
    }

    for (int i = 0; i < EACH; i++)
        for (int j = 0; j < EACH; j++)
            if (top + i * SIDE < M && left + j * SIDE < N)
                C[(top + i * SIDE) * N + left + j * SIDE] = sums[i][j];
}

extern "C" void solve(const float *A, const float *B, float *C, int BATCH, int M, int N, int K)
{
    dim3 grid((N + TILE - 1) / TILE, (M + TILE - 1) / TILE, BATCH);

    multiply<<<grid, dim3(SIDE, SIDE)>>>(A, B, C, M, N, K);
}
