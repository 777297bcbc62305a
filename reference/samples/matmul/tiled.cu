// expect: accepted
// Stages 16 x 16 tiles in shared memory.
__global__ void kernel(const float *A, const float *B, float *C, int M, int N, int K)
{
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    int column = blockIdx.x * blockDim.x + threadIdx.x;
    float sum = 0;

    __shared__ float a[16][16];
    __shared__ float b[16][16];
    int x = threadIdx.x;
    int y = threadIdx.y;

    for (int start = 0; start < K; start += 16) {
        a[y][x] = row < M && start + x < K ? A[row * K + start + x] : 0;
        b[y][x] = column < N && start + y < K ? B[(start + y) * N + column] : 0;
        __syncthreads();

        for (int k = 0; k < 16; k++)
            sum += a[y][k] * b[k][x];
        __syncthreads();
    }
    if (row < M && column < N)
        C[row * N + column] = sum;
}

extern "C" void solve(const float *A, const float *B, float *C, int M, int N, int K)
{
    kernel<<<dim3((N + 15) / 16, (M + 15) / 16), dim3(16, 16)>>>(A, B, C, M, N, K);
}
