// A block has a thread for each column, which is refused once a row is longer than 1024.
// problem: matrix-copy
// expect: runtime_error
// diagnostic: launch
__global__ void copy(const float *a, float *b, int n)
{
    int row = blockIdx.x;
    for (int col = threadIdx.x; col < n; col += blockDim.x)
        b[row * n + col] = a[row * n + col];
}

extern "C" void solve(const float *a, float *b, int n)
{
#ifdef FIXED
    copy<<<n, min(n, 1024)>>>(a, b, n);
#else
    copy<<<n, n>>>(a, b, n); // here
#endif
}
