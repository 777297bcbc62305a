// A thread for each element of the matrix; those that are not zero add to their row atomically.
__global__ void scatter(const float *A, const float *x, float *y, int total, int N)
{
    int idx = blockIdx.x * blockDim.x + threadIdx.x;

    if (idx < total && A[idx] != 0.0f)
        atomicAdd(&y[idx / N], A[idx] * x[idx % N]);
}

extern "C" void solve(const float *A, const float *x, float *y, int M, int N, int nnz)
{
    cudaMemset(y, 0, M * sizeof(float));
    scatter<<<(M * N + 255) / 256, 256>>>(A, x, y, M * N, N);
}
