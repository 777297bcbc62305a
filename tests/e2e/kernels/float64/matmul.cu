// tolerance: {atol: 2e-7 * sqrt(K), rtol: 2.4e-7}
// The reference is off by a few float roundings in each sum of eight products: a random walk.
// For the sizes that the host could not finish in time.
__global__ void multiply(const float *A, const float *B, float *C, int N, int K)
{
    int column = blockIdx.x * blockDim.x + threadIdx.x;
    double sum = 0;

    if (column >= N)
        return;
    for (int k = 0; k < K; k++)
        sum += (double)A[blockIdx.y * K + k] * B[k * N + column];
    C[blockIdx.y * N + column] = sum;
}

extern "C" void solve(const float *A, const float *B, float *C, int M, int N, int K)
{
    if (1.0 * M * N * K > 1e8) {
        multiply<<<dim3((N + 255) / 256, M), 256>>>(A, B, C, N, K);
        return;
    }

    Doubles left = fetch(A, M * K), right = fetch(B, K * N), product(M * N);
    for (int row = 0; row < M; row++)
        for (int k = 0; k < K; k++)
            for (int column = 0; column < N; column++)
                product[row * N + column] += left[row * K + k] * right[k * N + column];
    deliver(C, product);
}
