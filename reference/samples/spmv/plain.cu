// expect: accepted
// One thread for each row.
__global__ void kernel(const float *A, const float *x, float *y, int M, int N)
{
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    float sum = 0;

    if (row >= M)
        return;
    for (int n = 0; n < N; n++)
        sum += A[row * N + n] * x[n];
    y[row] = sum;
}

extern "C" void solve(const float *A, const float *x, float *y, int M, int N, int nnz)
{
    kernel<<<(M + 63) / 64, 64>>>(A, x, y, M, N);
}
