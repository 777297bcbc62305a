// expect: wrong_answer
// A one-pass softmax that scales its total down when the largest score grows, but not its sum.
__global__ void kernel(const float *Q, const float *K, const float *V, float *output, int N, int d)
{
    float largest = -INFINITY;
    float total = 0;
    float sum = 0;

    for (int key = 0; key < N; key++) {
        float score = 0;
        float before = largest;

        for (int i = 0; i < d; i++)
            score += Q[blockIdx.x * d + i] * K[key * d + i] * rsqrtf(d);
        largest = fmaxf(largest, score);
        total = total * expf(before - largest) + expf(score - largest);
        sum += expf(score - largest) * V[key * d + threadIdx.x];
    }
    output[blockIdx.x * d + threadIdx.x] = sum / total;
}

extern "C" void solve(const float *Q, const float *K, const float *V, float *output, int M, int N,
                      int d)
{
    kernel<<<M, d>>>(Q, K, V, output, N, d);
}
