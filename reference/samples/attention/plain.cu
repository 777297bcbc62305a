// expect: accepted
// Three kernels, with the whole matrix of scores in memory.
__global__ void score(const float *Q, const float *K, float *scores, int N, int d)
{
    for (int key = threadIdx.x; key < N; key += blockDim.x) {
        float sum = 0;

        for (int i = 0; i < d; i++)
            sum += Q[blockIdx.x * d + i] * K[key * d + i];
        scores[blockIdx.x * N + key] = sum * rsqrtf(d);
    }
}

__global__ void softmax(float *scores, int M, int N)
{
    int query = blockIdx.x * blockDim.x + threadIdx.x;
    float *row = scores + query * N;
    float largest = -INFINITY;
    float total = 0;

    if (query >= M)
        return;
    for (int key = 0; key < N; key++)
        largest = fmaxf(largest, row[key]);
    for (int key = 0; key < N; key++)
        total += __expf(row[key] - largest);
    for (int key = 0; key < N; key++)
        row[key] = __expf(row[key] - largest) / total;
}

__global__ void mix(const float *weights, const float *V, float *output, int N, int d)
{
    float sum = 0;

    for (int key = 0; key < N; key++)
        sum += weights[blockIdx.x * N + key] * V[key * d + threadIdx.x];
    output[blockIdx.x * d + threadIdx.x] = sum;
}

extern "C" void solve(const float *Q, const float *K, const float *V, float *output, int M, int N,
                      int d)
{
    float *scores;

    cudaMalloc(&scores, sizeof(float) * M * N);
    score<<<M, 128>>>(Q, K, scores, N, d);
    softmax<<<(M + 31) / 32, 32>>>(scores, M, N);
    mix<<<M, d>>>(scores, V, output, N, d);
    cudaFree(scores);
}
