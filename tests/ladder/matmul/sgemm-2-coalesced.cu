// A warp runs along a row of C, so it reads one element of A and 32 neighbours in B.
constexpr int TILE = 32;

__global__ void multiply(const float *A, const float *B, float *C, int M, int N, int K)
{
    int column = blockIdx.x * TILE + threadIdx.x;
    int row = blockIdx.y * TILE + threadIdx.y;
    float sum = 0;

    if (row >= M || column >= N)
        return;
    for (int k = 0; k < K; k++)
        sum += A[row * K + k] * B[k * N + column];
    C[row * N + column] = sum;
}

extern "C" void solve(const float *A, const float *B, float *C, int M, int N, int K)
{
    dim3 grid((N + TILE - 1) / TILE, (M + TILE - 1) / TILE);

    multiply<<<grid, dim3(TILE, TILE)>>>(A, B, C, M, N, K);
}
