// expect: wrong_answer
// Treats the batch as one tall A, so every pair is multiplied by the first B.
__global__ void kernel(const float *A, const float *B, float *C, int N, int K)
{
    for (int column = threadIdx.x; column < N; column += blockDim.x) {
        float sum = 0;

        for (int k = 0; k < K; k++)
            sum += A[blockIdx.x * K + k] * B[k * N + column];
        C[blockIdx.x * N + column] = sum;
    }
}

extern "C" void solve(const float *A, const float *B, float *C, int BATCH, int M, int N, int K)
{
    kernel<<<BATCH * M, 128>>>(A, B, C, N, K);
}
