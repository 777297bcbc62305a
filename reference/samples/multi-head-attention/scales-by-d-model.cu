// expect: wrong_answer
// Divides the scores by the root of d_model, not of the head's width.
__global__ void kernel(const float *Q, const float *K, const float *V, float *output, int N,
                       int d_model, int d_k)
{
    int head = threadIdx.x / d_k * d_k;
    float largest = -INFINITY;
    float2 sums = {0, 0}; // of the weighted values, and of the weights

    for (int key = 0; key < N; key++) {
        float score = 0;

        for (int i = head; i < head + d_k; i++)
            score += Q[blockIdx.x * d_model + i] * K[key * d_model + i] / sqrtf(d_model);

        float shrink = expf(fminf(largest - score, 0));
        float weight = expf(fminf(score - largest, 0));
        sums = {sums.x * shrink + weight * V[key * d_model + threadIdx.x],
                sums.y * shrink + weight};
        largest = fmaxf(largest, score);
    }
    output[blockIdx.x * d_model + threadIdx.x] = sums.x / sums.y;
}

extern "C" void solve(const float *Q, const float *K, const float *V, float *output, int N,
                      int d_model, int h)
{
    kernel<<<N, d_model>>>(Q, K, V, output, N, d_model, d_model / h);
}
