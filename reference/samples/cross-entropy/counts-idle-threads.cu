// expect: wrong_answer
// Divides by the number of threads, which is N only when N is a multiple of the block's size.
__global__ void kernel(const float *logits, const int *true_labels, float *loss, int N, int C)
{
    int n = blockIdx.x * blockDim.x + threadIdx.x;

    if (n < N) {
        const float *row = logits + n * C;
        float sum = 0;

        for (int c = 0; c < C; c++)
            sum += expf(row[c]);
        atomicAdd(loss, (logf(sum) - row[true_labels[n]]) / (gridDim.x * blockDim.x));
    }
}

extern "C" void solve(const float *logits, const int *true_labels, float *loss, int N, int C)
{
    kernel<<<(N + 31) / 32, 32>>>(logits, true_labels, loss, N, C);
}
