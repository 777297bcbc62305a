// A block puts its products in shared memory, and its first thread adds them up alone.
constexpr int THREADS = 512;

__global__ void dot(const float *A, const float *B, float *result, int N)
{
    __shared__ float products[THREADS];
    int i = blockIdx.x * THREADS + threadIdx.x;

    products[threadIdx.x] = i < N ? A[i] * B[i] : 0;
    __syncthreads();
    if (threadIdx.x == 0) {
        float sum = 0;

        for (int j = 0; j < blockDim.x; j++)
            sum += products[j];
        atomicAdd(result, sum);
    }
}

extern "C" void solve(const float *A, const float *B, float *result, int N)
{
    dot<<<(N + THREADS - 1) / THREADS, THREADS>>>(A, B, result, N);
}
