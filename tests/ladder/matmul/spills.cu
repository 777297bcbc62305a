// Register tiles of 8 x 8, with a bound that leaves too few registers for the sums.
constexpr int TILE = 128;
constexpr int DEPTH = 8;
constexpr int OWN = 8;
constexpr int THREADS = TILE * TILE / (OWN * OWN);

__device__ float element(const float *matrix, int rows, int columns, int row, int column)
{
    return row < rows && column < columns ? matrix[row * columns + column] : 0;
}

__global__ void __launch_bounds__(THREADS, 4)
    multiply(const float *A, const float *B, float *C, int M, int N, int K)
{
    __shared__ float a[TILE][DEPTH];
    __shared__ float b[DEPTH][TILE];
    int t = threadIdx.x;
    int top = blockIdx.y * TILE;
    int left = blockIdx.x * TILE;
    int x = t % (TILE / OWN) * OWN;
    int y = t / (TILE / OWN) * OWN;
    float sums[OWN][OWN] = {};

    for (int start = 0; start < K; start += DEPTH) {
        for (int pass = 0; pass < TILE * DEPTH / THREADS; pass++) {
            int i = pass * THREADS + t;

            a[i / DEPTH][i % DEPTH] = element(A, M, K, top + i / DEPTH, start + i % DEPTH);
            b[i / TILE][i % TILE] = element(B, K, N, start + i / TILE, left + i % TILE);
        }
        __syncthreads();

        for (int k = 0; k < DEPTH; k++) {
            float of_a[OWN];
            float of_b[OWN];

            for (int i = 0; i < OWN; i++) {
                of_a[i] = a[y + i][k];
                of_b[i] = b[k][x + i];
            }
            for (int i = 0; i < OWN; i++)
                for (int j = 0; j < OWN; j++)
                    sums[i][j] += of_a[i] * of_b[j];
        }
        __syncthreads();
    }

#pragma unroll
    for (int i = 0; i < OWN; i++)
        for (int j = 0; j < OWN; j++)
            if (top + y + i < M && left + x + j < N)
                C[(top + y + i) * N + left + x + j] = sums[i][j];
}

extern "C" void solve(const float *A, const float *B, float *C, int M, int N, int K)
{
    dim3 grid((N + TILE - 1) / TILE, (M + TILE - 1) / TILE);

    multiply<<<grid, THREADS>>>(A, B, C, M, N, K);
}
