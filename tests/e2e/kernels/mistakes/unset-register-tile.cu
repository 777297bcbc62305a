// A thread's array of four sums is never set to zero.
// problem: matmul
// expect: wrong_answer
// diagnostic: uninitialized
__global__ void multiply(const float *a, const float *b, float *c, int m, int n, int k)
{
    int top = (blockIdx.y * blockDim.y + threadIdx.y) * 4;
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    if (top >= m || col >= n)
        return;

#ifdef FIXED
    float sums[4] = {};
#else
    float sums[4];
#endif
    for (int i = 0; i < k; i++)
        for (int r = 0; r < 4; r++)
            if (top + r < m)
                sums[r] += a[(top + r) * k + i] * b[i * n + col]; // here

    for (int r = 0; r < 4; r++)
        if (top + r < m)
            c[(top + r) * n + col] = sums[r];
}

extern "C" void solve(const float *a, const float *b, float *c, int m, int n, int k)
{
    multiply<<<dim3((n + 31) / 32, (m + 31) / 32), dim3(32, 8)>>>(a, b, c, m, n, k);
}
