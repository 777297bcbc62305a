// One launch has the pair's number in the grid's z, and blocks step through tiles in shared memory.
constexpr int TILE = 16;

__global__ void multiply(const float *A, const float *B, float *C, int M, int N, int K)
{
    __shared__ float of_a[TILE][TILE], of_b[TILE][TILE];
    int x = threadIdx.x, y = threadIdx.y;
    int row = blockIdx.y * TILE + y, column = blockIdx.x * TILE + x;
    size_t pair = blockIdx.z;
    float sum = 0;

    for (int start = 0; start < K; start += TILE) {
        of_a[y][x] = row < M && start + x < K ? A[(pair * M + row) * K + start + x] : 0;
        of_b[y][x] = start + y < K && column < N ? B[(pair * K + start + y) * N + column] : 0;
        __syncthreads();
        for (int k = 0; k < TILE; k++)
            sum += of_a[y][k] * of_b[k][x];
        __syncthreads();
    }
    if (row < M && column < N)
        C[(pair * M + row) * N + column] = sum;
}

extern "C" void solve(const float *A, const float *B, float *C, int BATCH, int M, int N, int K)
{
    dim3 grid((N + TILE - 1) / TILE, (M + TILE - 1) / TILE, BATCH);

    multiply<<<grid, dim3(TILE, TILE)>>>(A, B, C, M, N, K);
}
