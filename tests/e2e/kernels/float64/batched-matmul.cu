// tolerance: {atol: 1e-11, rtol: 1.2e-7}
// One product, for the sizes that the host could not finish in time.
__global__ void multiply(const float *A, const float *B, float *C, int M, int N, int K)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    double sum = 0;

    for (int k = 0; i < M * N && k < K; k++)
        sum += (double)A[i / N * K + k] * B[k * N + i % N];
    if (i < M * N)
        C[i] = sum;
}

extern "C" void solve(const float *A, const float *B, float *C, int BATCH, int M, int N, int K)
{
    for (int pair = 0; pair < BATCH; pair++, A += M * K, B += K * N, C += M * N) {
        if (1.0 * BATCH * M * N * K > 1e8) {
            multiply<<<(M * N + 255) / 256, 256>>>(A, B, C, M, N, K);
            continue;
        }

        Doubles left = fetch(A, M * K), right = fetch(B, K * N), product(M * N);
        for (int k = 0; k < K; k++)
            for (int i = 0; i < M * N; i++)
                product[i] += left[i / N * K + k] * right[k * N + i % N];
        deliver(C, product);
    }
}
