// expect: accepted
// One thread for each element of C.
__global__ void kernel(const float *A, const float *B, float *C, int M, int N, int K)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float sum = 0;

    if (i >= M * K)
        return;
    for (int n = 0; n < N; n++)
        sum += A[i / K * N + n] * B[n * K + i % K];
    C[i] = sum;
}

extern "C" void solve(const float *A, const float *B, float *C, int M, int N, int K)
{
    kernel<<<(M * K + 255) / 256, 256>>>(A, B, C, M, N, K);
}
