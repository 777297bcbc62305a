// Each thread keeps a column of 8 sums in registers, so one read of B's tile serves 8 products.
constexpr int TILE = 64;
constexpr int DEPTH = 8;
constexpr int OWN = 8;
constexpr int THREADS = TILE * TILE / OWN;

__device__ float element(const float *matrix, int rows, int columns, int row, int column)
{
    return row < rows && column < columns ? matrix[row * columns + column] : 0;
}

__global__ void multiply(const float *A, const float *B, float *C, int M, int N, int K)
{
    __shared__ float a[TILE][DEPTH];
    __shared__ float b[DEPTH][TILE];
    int t = threadIdx.x;
    int top = blockIdx.y * TILE;
    int left = blockIdx.x * TILE;
    int x = t % TILE;
    int y = t / TILE * OWN;
    float sums[OWN] = {};

    for (int start = 0; start < K; start += DEPTH) {
        a[t / DEPTH][t % DEPTH] = element(A, M, K, top + t / DEPTH, start + t % DEPTH);
        b[t / TILE][x] = element(B, K, N, start + t / TILE, left + x);
        __syncthreads();

        for (int k = 0; k < DEPTH; k++) {
            float right = b[k][x];

            for (int i = 0; i < OWN; i++)
                sums[i] += a[y + i][k] * right;
        }
        __syncthreads();
    }

    for (int i = 0; i < OWN; i++)
        if (top + y + i < M && left + x < N)
            C[(top + y + i) * N + left + x] = sums[i];
}

extern "C" void solve(const float *A, const float *B, float *C, int M, int N, int K)
{
    dim3 grid((N + TILE - 1) / TILE, (M + TILE - 1) / TILE);

    multiply<<<grid, THREADS>>>(A, B, C, M, N, K);
}
