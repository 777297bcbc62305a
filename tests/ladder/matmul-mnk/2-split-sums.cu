// The grid's z splits the sums into slices. A block multiplies one pair of tiles, and adds its part
// to the output with atomics.
constexpr int TILE = 16;
constexpr int SLICE = 64;

__global__ void multiply(const float *A, const float *B, float *C, int M, int N, int K)
{
    __shared__ float of_a[TILE][SLICE + 1], of_b[SLICE][TILE];
    int x = threadIdx.x, y = threadIdx.y, start = blockIdx.z * SLICE;
    int row = blockIdx.y * TILE + y, column = blockIdx.x * TILE + x;
    float sum = 0;

    for (int i = 0; i < SLICE; i += TILE) {
        of_a[y][i + x] = row < M && start + i + x < N ? A[row * N + start + i + x] : 0;
        of_b[i + y][x] = start + i + y < N && column < K ? B[(start + i + y) * K + column] : 0;
    }
    __syncthreads();
    for (int n = 0; n < SLICE; n++)
        sum += of_a[y][n] * of_b[n][x];
    if (row < M && column < K)
        atomicAdd(&C[row * K + column], sum);
}

extern "C" void solve(const float *A, const float *B, float *C, int M, int N, int K)
{
    dim3 grid((K + TILE - 1) / TILE, (M + TILE - 1) / TILE, (N + SLICE - 1) / SLICE);

    cudaMemset(C, 0, sizeof(float) * M * K);
    multiply<<<grid, dim3(TILE, TILE)>>>(A, B, C, M, N, K);
}
