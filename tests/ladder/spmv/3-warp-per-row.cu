// A warp shares a row, so its loads are coalesced, and shuffles add up its lanes.
#define ROWS_PER_BLOCK 4

__global__ void multiply(const float *A, const float *x, float *y, int M, int N)
{
    int row = blockIdx.x * ROWS_PER_BLOCK + threadIdx.y;
    float dot = 0;

    if (row >= M)
        return;
    for (int n = threadIdx.x; n < N; n += 32)
        dot += A[(size_t)row * N + n] * x[n];
    for (int delta = 16; delta > 0; delta >>= 1)
        dot += __shfl_down_sync(0xffffffff, dot, delta);
    if (threadIdx.x == 0)
        y[row] = dot;
}

extern "C" void solve(const float *A, const float *x, float *y, int M, int N, int nnz)
{
    multiply<<<(M + ROWS_PER_BLOCK - 1) / ROWS_PER_BLOCK, dim3(32, ROWS_PER_BLOCK)>>>(A, x, y, M,
                                                                                      N);
}
