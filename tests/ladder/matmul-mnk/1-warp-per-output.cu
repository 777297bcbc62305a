// B is transposed first, so that a warp can work out each output as a coalesced dot product.
constexpr int WARPS = 8;

__global__ void transpose(const float *B, float *columns, int N, int K)
{
    int k = blockIdx.x * 32 + threadIdx.x, n = blockIdx.y * WARPS + threadIdx.y;

    if (n < N && k < K)
        columns[k * N + n] = B[n * K + k];
}

__global__ void multiply(const float *A, const float *columns, float *C, int N, int K)
{
    int row = blockIdx.y, column = blockIdx.x * WARPS + threadIdx.y;
    float sum = 0;

    if (column >= K)
        return;
    for (int n = threadIdx.x; n < N; n += 32)
        sum += A[row * N + n] * columns[column * N + n];
    for (int distance = 16; distance > 0; distance /= 2)
        sum += __shfl_down_sync(0xffffffff, sum, distance);
    if (threadIdx.x == 0)
        C[row * K + column] = sum;
}

extern "C" void solve(const float *A, const float *B, float *C, int M, int N, int K)
{
    dim3 block(32, WARPS);
    float *columns;

    cudaMalloc(&columns, sizeof(float) * N * K);
    transpose<<<dim3((K + 31) / 32, (N + WARPS - 1) / WARPS), block>>>(B, columns, N, K);
    multiply<<<dim3((K + WARPS - 1) / WARPS, M), block>>>(A, columns, C, N, K);
    cudaFree(columns);
}
