// A thread for each logit adds its exponential to the row's sum with an atomic.
constexpr int THREADS = 256;

__global__ void add_exponentials(const float *logits, float *sums, int N, int C)
{
    int i = blockIdx.x * THREADS + threadIdx.x;

    if (i < N * C)
        atomicAdd(&sums[i / C], expf(logits[i]));
}

__global__ void add_losses(const float *logits, const int *labels, const float *sums, float *loss,
                           int N, int C)
{
    int row = blockIdx.x * THREADS + threadIdx.x;

    if (row < N)
        atomicAdd(loss, (logf(sums[row]) - logits[row * C + labels[row]]) / N);
}

extern "C" void solve(const float *logits, const int *true_labels, float *loss, int N, int C)
{
    float *sums;

    cudaMalloc(&sums, N * sizeof(float));
    cudaMemset(sums, 0, N * sizeof(float));
    add_exponentials<<<(N * C + THREADS - 1) / THREADS, THREADS>>>(logits, sums, N, C);
    add_losses<<<(N + THREADS - 1) / THREADS, THREADS>>>(logits, true_labels, sums, loss, N, C);
    cudaFree(sums);
}
