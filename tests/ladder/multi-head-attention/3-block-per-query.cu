// A block keeps one query's scores in shared memory. A warp works out each score with shuffles.
constexpr int THREADS = 128;

__device__ float warp_sum(float value)
{
    for (int mask = 16; mask > 0; mask /= 2)
        value += __shfl_xor_sync(0xffffffff, value, mask);
    return value;
}

__global__ void attend(const float *Q, const float *K, const float *V, float *output, int N,
                       int d_model, int width)
{
    extern __shared__ float scores[];
    __shared__ float of_warps[THREADS / 32];
    int first = blockIdx.y * width, own = blockIdx.x * d_model + first;
    int lane = threadIdx.x % 32, warp = threadIdx.x / 32;
    float largest = -INFINITY, total = 0, sum = 0;

    for (int key = warp; key < N; key += THREADS / 32) {
        float score = 0;

        for (int c = lane; c < width; c += 32)
            score += Q[own + c] * K[key * d_model + first + c];
        score = warp_sum(score) * rsqrtf(width);
        largest = fmaxf(largest, score);
        if (lane == 0)
            scores[key] = score;
    }
    if (lane == 0)
        of_warps[warp] = largest;
    __syncthreads();

    for (int i = 0; i < THREADS / 32; i++)
        largest = fmaxf(largest, of_warps[i]);
    for (int key = threadIdx.x; key < N; key += THREADS)
        scores[key] = expf(scores[key] - largest);
    __syncthreads();

    if (threadIdx.x >= width)
        return;
    for (int key = 0; key < N; key++) {
        total += scores[key];
        sum += scores[key] * V[key * d_model + first + threadIdx.x];
    }
    output[own + threadIdx.x] = sum / total;
}

extern "C" void solve(const float *Q, const float *K, const float *V, float *output, int N,
                      int d_model, int h)
{
    attend<<<dim3(N, h), THREADS, N * sizeof(float)>>>(Q, K, V, output, N, d_model, d_model / h);
}
