// A thread passes over its row twice, for the largest logit and for the sum.
constexpr int THREADS = 128;

__global__ void add_losses(const float *logits, const int *labels, float *loss, int N, int C)
{
    int n = blockIdx.x * THREADS + threadIdx.x;

    if (n >= N)
        return;

    const float *row = logits + (size_t)n * C;
    float largest = row[0], sum = 0;

    for (int c = 1; c < C; c++)
        largest = fmaxf(largest, row[c]);
    for (int c = 0; c < C; c++)
        sum += expf(row[c] - largest);
    atomicAdd(loss, (logf(sum) + largest - row[labels[n]]) / N);
}

extern "C" void solve(const float *logits, const int *true_labels, float *loss, int N, int C)
{
    add_losses<<<(N + THREADS - 1) / THREADS, THREADS>>>(logits, true_labels, loss, N, C);
}
