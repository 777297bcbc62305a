// Lanes with no column to read return early, and the warp's shuffles then read from them.
// problem: spmv
// expect: warned
// diagnostic: barrier
__global__ void multiply(const float *a, const float *x, float *y, int n)
{
    int row = blockIdx.x;
    int lane = threadIdx.x;
#ifndef FIXED
    if (lane >= n)
        return;
#endif

    float sum = 0;
    for (int col = lane; col < n; col += 32)
        sum += a[row * n + col] * x[col];
    for (int offset = 16; offset > 0; offset /= 2)
        sum += __shfl_xor_sync(0xffffffff, sum, offset); // here
    if (lane == 0)
        y[row] = sum;
}

extern "C" void solve(const float *a, const float *x, float *y, int m, int n, int nonzeros)
{
    multiply<<<m, 32>>>(a, x, y, n);
}
