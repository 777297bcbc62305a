// A warp holds pieces of 8 rows of A in registers, and passes them round by shuffles in place of
// shared memory. Each lane has two columns.
constexpr int WARPS = 4;
constexpr int ROWS = 8;

__global__ void multiply(const float *__restrict__ A, const float *__restrict__ B,
                         float *__restrict__ C, int M, int N, int K)
{
    int top = (blockIdx.y * WARPS + threadIdx.y) * ROWS, left = blockIdx.x * 64 + threadIdx.x;
    float sums[ROWS][2] = {};

    for (int start = 0; start < N; start += 32) {
        float pieces[ROWS];

        for (int i = 0; i < ROWS; i++)
            pieces[i] =
                top + i < M && start + threadIdx.x < N ? A[(top + i) * N + start + threadIdx.x] : 0;
        for (int n = 0; n < min(32, N - start); n++) {
            float first = left < K ? B[(start + n) * K + left] : 0;
            float second = left + 32 < K ? B[(start + n) * K + left + 32] : 0;

            for (int i = 0; i < ROWS; i++) {
                float a = __shfl_sync(0xffffffff, pieces[i], n);

                sums[i][0] += a * first;
                sums[i][1] += a * second;
            }
        }
    }

    for (int i = 0; i < ROWS; i++)
        for (int j = 0; j < 2; j++)
            if (top + i < M && left + 32 * j < K)
                C[(top + i) * K + left + 32 * j] = sums[i][j];
}

extern "C" void solve(const float *A, const float *B, float *C, int M, int N, int K)
{
    dim3 grid((K + 63) / 64, (M + WARPS * ROWS - 1) / (WARPS * ROWS));

    multiply<<<grid, dim3(32, WARPS)>>>(A, B, C, M, N, K);
}
