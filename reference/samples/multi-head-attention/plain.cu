// expect: accepted
// One block for each row of each head, with that row's scores in shared memory.
__global__ void kernel(const float *Q, const float *K, const float *V, float *output, int N,
                       int d_model, int d_k)
{
    extern __shared__ float scores[];
    int head = blockIdx.y * d_k;
    int row = blockIdx.x * d_model + head;

    for (int key = threadIdx.x; key < N; key += blockDim.x) {
        float product = 0;

        for (int i = 0; i < d_k; i++)
            product += Q[row + i] * K[key * d_model + head + i];
        scores[key] = product / sqrtf(d_k);
    }
    __syncthreads();

    for (int i = threadIdx.x; i < d_k; i += blockDim.x) {
        float largest = -INFINITY;
        float total = 0;
        float sum = 0;

        for (int key = 0; key < N; key++)
            largest = fmaxf(largest, scores[key]);
        for (int key = 0; key < N; key++) {
            float weight = __expf(scores[key] - largest);

            total += weight;
            sum += weight * V[key * d_model + head + i];
        }
        output[row + i] = sum / total;
    }
}

extern "C" void solve(const float *Q, const float *K, const float *V, float *output, int N,
                      int d_model, int h)
{
    kernel<<<dim3(N, h), 64, N * sizeof(float)>>>(Q, K, V, output, N, d_model, d_model / h);
}
