// Each thread has 8 by 8 sums, and loads its share of the next tiles into registers while it works
// on the present ones.
constexpr int THREADS = 256;
constexpr int TILE = 128;
constexpr int DEPTH = 8;

__device__ void load(float *a, float *b, const float *A, const float *B, int M, int N, int K,
                     int start)
{
    for (int i = 0; i < 4; i++) {
        int row = blockIdx.y * TILE + threadIdx.x / DEPTH + 32 * i,
            across = start + threadIdx.x % DEPTH;
        int column = blockIdx.x * TILE + threadIdx.x % 32 + 32 * i, down = start + threadIdx.x / 32;

        a[i] = row < M && across < N ? A[row * N + across] : 0;
        b[i] = down < N && column < K ? B[down * K + column] : 0;
    }
}

// A thread's 8 rows, and its 8 columns, are two groups of 4 that lie half a tile apart.
__device__ int spread(int thread, int i)
{
    return thread * 4 + i % 4 + i / 4 * (TILE / 2);
}

__global__ void __launch_bounds__(THREADS, 2)
    multiply(const float *__restrict__ A, const float *__restrict__ B, float *__restrict__ C, int M,
             int N, int K)
{
    __shared__ __align__(16) float of_a[2][DEPTH][TILE + 4], of_b[2][DEPTH][TILE];
    int x = threadIdx.x % 16, y = threadIdx.x / 16;
    float a[4], b[4], sums[8][8] = {};

    load(a, b, A, B, M, N, K, 0);
    for (int start = 0, now = 0; start < N; start += DEPTH, now ^= 1) {
        for (int i = 0; i < 4; i++) {
            of_a[now][threadIdx.x % DEPTH][threadIdx.x / DEPTH + 32 * i] = a[i];
            of_b[now][threadIdx.x / 32][threadIdx.x % 32 + 32 * i] = b[i];
        }
        __syncthreads();
        load(a, b, A, B, M, N, K, start + DEPTH);
#pragma unroll
        for (int n = 0; n < DEPTH; n++)
#pragma unroll
            for (int i = 0; i < 8; i++)
                for (int j = 0; j < 8; j++)
                    sums[i][j] += of_a[now][n][spread(y, i)] * of_b[now][n][spread(x, j)];
    }

#pragma unroll
    for (int i = 0; i < 8; i++) {
        for (int j = 0; j < 8; j++) {
            int row = blockIdx.y * TILE + spread(y, i), column = blockIdx.x * TILE + spread(x, j);

            if (row < M && column < K)
                C[row * K + column] = sums[i][j];
        }
    }
}

extern "C" void solve(const float *A, const float *B, float *C, int M, int N, int K)
{
    multiply<<<dim3((K + TILE - 1) / TILE, (M + TILE - 1) / TILE), THREADS>>>(A, B, C, M, N, K);
}
