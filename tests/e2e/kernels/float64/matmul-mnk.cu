// tolerance: {atol: 1e-11, rtol: 1.2e-7}
// For the sizes that the host could not finish in time.
__global__ void multiply(const float *A, const float *B, float *C, int N, int K)
{
    for (int column = threadIdx.x; column < K; column += blockDim.x) {
        double sum = 0;

        for (int n = 0; n < N; n++)
            sum += (double)A[blockIdx.x * N + n] * B[n * K + column];
        C[blockIdx.x * K + column] = sum;
    }
}

extern "C" void solve(const float *A, const float *B, float *C, int M, int N, int K)
{
    if (1.0 * M * N * K > 1e8) {
        multiply<<<M, 256>>>(A, B, C, N, K);
        return;
    }

    Doubles left = fetch(A, M * N), right = fetch(B, N * K), product(M * K);
    for (int n = 0; n < N; n++)
        for (int row = 0; row < M; row++)
            for (int column = 0; column < K; column++)
                product[row * K + column] += left[row * N + n] * right[n * K + column];
    deliver(C, product);
}
