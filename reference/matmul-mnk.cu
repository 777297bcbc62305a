// In double precision, rounded to float once. Each thread has a 4 × 4 patch of C, so that a value
// that it has loaded and widened serves four products.
constexpr int PATCH = 4;
constexpr int SIDE = 16; // threads along each edge of a block

__global__ void multiply(const float *a, const float *b, float *c, long rows, long inner,
                         long columns)
{
    long top = ((long)blockIdx.x * SIDE + threadIdx.y) * PATCH;
    long left = ((long)blockIdx.y * SIDE + threadIdx.x) * PATCH;
    double sums[PATCH][PATCH] = {};

    if (top >= rows || left >= columns)
        return;

    // A patch that hangs over the edge repeats the last row or column, and does not store it.
    for (long step = 0; step < inner; step++)
        for (int y = 0; y < PATCH; y++)
            for (int x = 0; x < PATCH; x++)
                sums[y][x] += (double)a[min(top + y, rows - 1) * inner + step] *
                              b[step * columns + min(left + x, columns - 1)];

    for (int y = 0; y < PATCH; y++)
        for (int x = 0; x < PATCH; x++)
            if (top + y < rows && left + x < columns)
                c[(top + y) * columns + left + x] = sums[y][x];
}

extern "C" void solve(const float *A, const float *B, float *C, int M, int N, int K)
{
    dim3 blocks((M - 1) / (SIDE * PATCH) + 1, (K - 1) / (SIDE * PATCH) + 1);

    multiply<<<blocks, dim3(SIDE, SIDE)>>>(A, B, C, M, N, K);
}
