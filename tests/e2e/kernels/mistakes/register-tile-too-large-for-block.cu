// Each thread keeps an 8 by 8 tile in registers, which is too many for a block of 1024 threads.
// problem: matmul
// expect: runtime_error
// diagnostic: launch
__global__ void multiply(const float *a, const float *b, float *c, int m, int n, int k)
{
    int top = (blockIdx.y * blockDim.y + threadIdx.y) * 8;
    int left = (blockIdx.x * blockDim.x + threadIdx.x) * 8;
    if (top >= m || left >= n)
        return;

    float sums[8][8] = {};
    for (int i = 0; i < k; i++) {
        float a_values[8], b_values[8];
#pragma unroll
        for (int j = 0; j < 8; j++) {
            a_values[j] = top + j < m ? a[(top + j) * k + i] : 0;
            b_values[j] = left + j < n ? b[i * n + left + j] : 0;
        }
#pragma unroll
        for (int j = 0; j < 64; j++)
            sums[j / 8][j % 8] += a_values[j / 8] * b_values[j % 8];
    }

#pragma unroll
    for (int j = 0; j < 64; j++)
        if (top + j / 8 < m && left + j % 8 < n)
            c[(top + j / 8) * n + left + j % 8] = sums[j / 8][j % 8];
}

extern "C" void solve(const float *a, const float *b, float *c, int m, int n, int k)
{
#ifdef FIXED
    const int side = 16;
#else
    const int side = 32;
#endif
    dim3 grid((n + 8 * side - 1) / (8 * side), (m + 8 * side - 1) / (8 * side));
    multiply<<<grid, dim3(side, side)>>>(a, b, c, m, n, k); // here
}
