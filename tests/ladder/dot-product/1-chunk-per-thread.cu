// Each thread adds up 1,000 neighbouring products, so a warp's loads lie far apart.
constexpr int THREADS = 128;
constexpr int CHUNK = 1000;

__global__ void dot(const float *A, const float *B, float *result, int N)
{
    int start = (blockIdx.x * THREADS + threadIdx.x) * CHUNK;
    float sum = 0;

    if (start >= N)
        return;
    for (int i = start; i < min(start + CHUNK, N); i++)
        sum += A[i] * B[i];
    atomicAdd(result, sum);
}

extern "C" void solve(const float *A, const float *B, float *result, int N)
{
    dot<<<(N + THREADS * CHUNK - 1) / (THREADS * CHUNK), THREADS>>>(A, B, result, N);
}
