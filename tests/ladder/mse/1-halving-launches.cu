// The squares go to scratch memory, and each further launch adds its second half to its first.
constexpr int THREADS = 256;

__global__ void square(const float *predictions, const float *targets, float *squares, int N)
{
    int i = blockIdx.x * THREADS + threadIdx.x;

    if (i < N)
        squares[i] = powf(fabsf(predictions[i] - targets[i]), 2) / N;
}

__global__ void fold(float *squares, int kept, int count)
{
    int i = blockIdx.x * THREADS + threadIdx.x;

    if (kept + i < count)
        squares[i] += squares[kept + i];
}

extern "C" void solve(const float *predictions, const float *targets, float *mse, int N)
{
    float *squares;

    cudaMalloc(&squares, N * sizeof(float));
    square<<<(N + THREADS - 1) / THREADS, THREADS>>>(predictions, targets, squares, N);
    for (int count = N; count > 1; count = (count + 1) / 2)
        fold<<<(count / 2 + THREADS - 1) / THREADS, THREADS>>>(squares, (count + 1) / 2, count);
    cudaMemcpy(mse, squares, sizeof(float), cudaMemcpyDeviceToDevice);
    cudaFree(squares);
}
