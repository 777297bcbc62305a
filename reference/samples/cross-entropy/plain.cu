// expect: accepted
// One thread for each sample, which adds its part of the mean atomically.
__global__ void kernel(const float *logits, const int *true_labels, float *loss, int N, int C)
{
    int n = blockIdx.x * blockDim.x + threadIdx.x;
    float largest = -INFINITY;
    float sum = 0;

    if (n >= N)
        return;
    for (int c = 0; c < C; c++)
        largest = fmaxf(largest, logits[n * C + c]);
    for (int c = 0; c < C; c++)
        sum += __expf(logits[n * C + c] - largest);
    atomicAdd(loss, (largest + __logf(sum) - logits[n * C + true_labels[n]]) / N);
}

extern "C" void solve(const float *logits, const int *true_labels, float *loss, int N, int C)
{
    kernel<<<(N + 63) / 64, 64>>>(logits, true_labels, loss, N, C);
}
