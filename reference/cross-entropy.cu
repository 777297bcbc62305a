// In double precision, rounded to float once. Each warp adds up the losses of its share of the
// rows, and one thread then adds up the shares, so the order is always the same.
constexpr int WARP = 32;
constexpr int MOST_SHARES = 2048;

__device__ double shares[MOST_SHARES];

__device__ double log_sum_exp(const float *row, int classes)
{
    float largest = -INFINITY;
    double sum = 0;

    for (int i = threadIdx.x; i < classes; i += WARP)
        largest = fmaxf(largest, row[i]);
    for (int mask = 1; mask < WARP; mask *= 2)
        largest = fmaxf(largest, __shfl_xor_sync(~0u, largest, mask));

    for (int i = threadIdx.x; i < classes; i += WARP)
        sum += exp((double)row[i] - largest);
    for (int mask = 1; mask < WARP; mask *= 2)
        sum += __shfl_xor_sync(~0u, sum, mask);
    return largest + log(sum);
}

__global__ void sum_share(const float *logits, const int *labels, int samples, int classes)
{
    double share = 0;

    for (long sample = blockIdx.x; sample < samples; sample += gridDim.x) {
        const float *row = logits + sample * classes;

        share += log_sum_exp(row, classes) - row[labels[sample]];
    }
    if (threadIdx.x == 0)
        shares[blockIdx.x] = share;
}

__global__ void take_mean(float *loss, int share_count, int samples)
{
    double total = 0;

    for (int i = 0; i < share_count; i++)
        total += shares[i];
    *loss = total / samples;
}

extern "C" void solve(const float *logits, const int *true_labels, float *loss, int N, int C)
{
    int share_count = min(N, MOST_SHARES);

    sum_share<<<share_count, WARP>>>(logits, true_labels, N, C);
    take_mean<<<1, 1>>>(loss, share_count, N);
}
