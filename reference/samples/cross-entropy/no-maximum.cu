// expect: wrong_answer
// Follows the formula to the letter, and overflows on large logits.
__global__ void kernel(const float *logits, const int *true_labels, float *loss, int N, int C)
{
    for (int n = threadIdx.x; n < N; n += blockDim.x) {
        const float *row = logits + n * C;
        float sum = 0;

        for (int c = 0; c < C; c++)
            sum += expf(row[c]);
        atomicAdd(loss, (logf(sum) - row[true_labels[n]]) / N);
    }
}

extern "C" void solve(const float *logits, const int *true_labels, float *loss, int N, int C)
{
    kernel<<<1, 256>>>(logits, true_labels, loss, N, C);
}
