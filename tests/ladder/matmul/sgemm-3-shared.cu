// A block copies tiles of A and B to shared memory, where each element is read 32 times.
constexpr int TILE = 32;

__global__ void multiply(const float *A, const float *B, float *C, int M, int N, int K)
{
    __shared__ float a[TILE][TILE];
    __shared__ float b[TILE][TILE];
    int x = threadIdx.x;
    int y = threadIdx.y;
    int column = blockIdx.x * TILE + x;
    int row = blockIdx.y * TILE + y;
    float sum = 0;

    for (int start = 0; start < K; start += TILE) {
        a[y][x] = row < M && start + x < K ? A[row * K + start + x] : 0;
        b[y][x] = start + y < K && column < N ? B[(start + y) * N + column] : 0;
        __syncthreads();

        for (int k = 0; k < TILE; k++)
            sum += a[y][k] * b[k][x];
        __syncthreads();
    }

    if (row < M && column < N)
        C[row * N + column] = sum;
}

extern "C" void solve(const float *A, const float *B, float *C, int M, int N, int K)
{
    dim3 grid((N + TILE - 1) / TILE, (M + TILE - 1) / TILE);

    multiply<<<grid, dim3(TILE, TILE)>>>(A, B, C, M, N, K);
}
