// A thread walks a whole row and skips its zeros, so a warp's loads are a row apart.
__global__ void multiply(const float *A, const float *x, float *y, int M, int N)
{
    int row = blockIdx.x * blockDim.x + threadIdx.x;

    if (row < M) {
        float sum = 0.0f;

        for (int col = 0; col < N; col++) {
            float a = A[row * N + col];

            if (a != 0.0f)
                sum += a * x[col];
        }
        y[row] = sum;
    }
}

extern "C" void solve(const float *A, const float *x, float *y, int M, int N, int nnz)
{
    multiply<<<(M + 255) / 256, 256>>>(A, x, y, M, N);
}
