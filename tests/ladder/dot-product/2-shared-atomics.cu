// Every thread adds its product to one float in shared memory, which the block then adds on.
constexpr int THREADS = 256;

__global__ void dot(const float *A, const float *B, float *result, int N)
{
    __shared__ float sum;
    int i = blockIdx.x * THREADS + threadIdx.x;

    if (threadIdx.x == 0)
        sum = 0;
    __syncthreads();
    if (i < N)
        atomicAdd(&sum, A[i] * B[i]);
    __syncthreads();
    if (threadIdx.x == 0)
        atomicAdd(result, sum);
}

extern "C" void solve(const float *A, const float *B, float *result, int N)
{
    dot<<<(N + THREADS - 1) / THREADS, THREADS>>>(A, B, result, N);
}
