// Groups of eight lanes take a row each, and shuffle under their own masks after others have left.
// problem: spmv
__global__ void multiply(const float *a, const float *x, float *y, int m, int n)
{
    int row = (blockIdx.x * 128 + threadIdx.x) / 8;
    if (row >= m)
        return;

    unsigned mask = 0xffu << (threadIdx.x & 24);
    float sum = 0;
    for (int col = threadIdx.x % 8; col < n; col += 8)
        sum += a[(size_t)row * n + col] * x[col];
    for (int offset = 4; offset > 0; offset /= 2)
        sum += __shfl_down_sync(mask, sum, offset, 8);
    if (threadIdx.x % 8 == 0)
        y[row] = sum;
}

extern "C" void solve(const float *a, const float *x, float *y, int m, int n, int nonzeros)
{
    multiply<<<(m + 15) / 16, 128>>>(a, x, y, m, n);
}
