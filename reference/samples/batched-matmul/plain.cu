// expect: accepted
// One thread for each element of C, and one layer of the grid for each pair.
__global__ void kernel(const float *A, const float *B, float *C, int M, int N, int K)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    int pair = blockIdx.y;
    float sum = 0;

    if (i >= M * N)
        return;
    for (int k = 0; k < K; k++)
        sum += A[(pair * M + i / N) * K + k] * B[(pair * K + k) * N + i % N];
    C[pair * M * N + i] = sum;
}

extern "C" void solve(const float *A, const float *B, float *C, int BATCH, int M, int N, int K)
{
    kernel<<<dim3((M * N + 255) / 256, BATCH), 256>>>(A, B, C, M, N, K);
}
