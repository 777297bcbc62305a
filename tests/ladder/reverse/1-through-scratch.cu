// The array is reversed into scratch memory and copied back, which moves every value twice.
constexpr int THREADS = 256;

__global__ void mirror(const float *from, float *to, int N)
{
    int i = blockIdx.x * THREADS + threadIdx.x;

    if (i < N)
        to[N - 1 - i] = from[i];
}

extern "C" void solve(float *data, int N)
{
    float *scratch;

    cudaMalloc(&scratch, N * sizeof(float));
    mirror<<<(N + THREADS - 1) / THREADS, THREADS>>>(data, scratch, N);
    cudaMemcpy(data, scratch, N * sizeof(float), cudaMemcpyDeviceToDevice);
    cudaFree(scratch);
}
