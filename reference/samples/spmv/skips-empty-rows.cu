// expect: wrong_answer
// Stores only when it meets an element that is not zero, so an empty row's result is never written.
__global__ void kernel(const float *A, const float *x, float *y, int M, int N)
{
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    float sum = 0;

    for (int n = 0; row < M && n < N; n++) {
        if (A[row * N + n] != 0) {
            sum += A[row * N + n] * x[n];
            y[row] = sum;
        }
    }
}

extern "C" void solve(const float *A, const float *x, float *y, int M, int N, int nnz)
{
    kernel<<<(M + 63) / 64, 64>>>(A, x, y, M, N);
}
