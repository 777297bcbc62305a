// A thread takes one query of one head, and keeps its running sums in an array in local memory.
constexpr int THREADS = 128;
constexpr int WIDEST = 128;

__global__ void attend(const float *Q, const float *K, const float *V, float *output, int N,
                       int d_model, int width)
{
    int query = blockIdx.x * THREADS + threadIdx.x, first = blockIdx.y * width;
    float sums[WIDEST], largest = -INFINITY, total = 0;

    if (query >= N)
        return;
    for (int c = 0; c < width; c++)
        sums[c] = 0;
    for (int key = 0; key < N; key++) {
        float score = 0;

        for (int c = 0; c < width; c++)
            score += Q[query * d_model + first + c] * K[key * d_model + first + c];
        score /= sqrtf(width);

        float next = fmaxf(largest, score);
        float shrink = expf(largest - next), weight = expf(score - next);

        for (int c = 0; c < width; c++)
            sums[c] = sums[c] * shrink + weight * V[key * d_model + first + c];
        total = total * shrink + weight;
        largest = next;
    }
    for (int c = 0; c < width; c++)
        output[query * d_model + first + c] = sums[c] / total;
}

extern "C" void solve(const float *Q, const float *K, const float *V, float *output, int N,
                      int d_model, int h)
{
    attend<<<dim3((N + THREADS - 1) / THREADS, h), THREADS>>>(Q, K, V, output, N, d_model,
                                                              d_model / h);
}
