// The lanes of a row's warp all add their sums to that row's output with a plain +=.
// problem: spmv
// expect: wrong_answer
// diagnostic: race
__global__ void multiply(const float *a, const float *x, float *y, int n)
{
    int row = blockIdx.x;
    float sum = 0;
    for (int col = threadIdx.x; col < n; col += 32)
        sum += a[row * n + col] * x[col];
#ifdef FIXED
    atomicAdd(&y[row], sum);
#else
    y[row] += sum; // here
#endif
}

extern "C" void solve(const float *a, const float *x, float *y, int m, int n, int nonzeros)
{
    cudaMemset(y, 0, m * sizeof(float));
    multiply<<<m, 32>>>(a, x, y, n);
}
