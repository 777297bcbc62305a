// The host loops over the heads, with three plain kernels and one matrix of scores for them all.
constexpr int SIDE = 16;
constexpr int THREADS = 256;

__global__ void score(const float *Q, const float *K, float *scores, int N, int d_model, int width)
{
    int query = blockIdx.y * SIDE + threadIdx.y, key = blockIdx.x * SIDE + threadIdx.x;
    float sum = 0;

    if (query >= N || key >= N)
        return;
    for (int c = 0; c < width; c++)
        sum += Q[query * d_model + c] * K[key * d_model + c];
    scores[query * N + key] = sum / sqrtf(width);
}

__global__ void softmax(float *scores, int N)
{
    int query = blockIdx.x * THREADS + threadIdx.x;
    float largest = -INFINITY, total = 0;

    if (query >= N)
        return;

    float *row = scores + query * N;

    for (int key = 0; key < N; key++)
        largest = fmaxf(largest, row[key]);
    for (int key = 0; key < N; key++) {
        row[key] = expf(row[key] - largest);
        total += row[key];
    }
    for (int key = 0; key < N; key++)
        row[key] /= total;
}

__global__ void mix(const float *scores, const float *V, float *output, int N, int d_model,
                    int width)
{
    int query = blockIdx.y * SIDE + threadIdx.y, c = blockIdx.x * SIDE + threadIdx.x;
    float sum = 0;

    if (query >= N || c >= width)
        return;
    for (int key = 0; key < N; key++)
        sum += scores[query * N + key] * V[key * d_model + c];
    output[query * d_model + c] = sum;
}

extern "C" void solve(const float *Q, const float *K, const float *V, float *output, int N,
                      int d_model, int h)
{
    int width = d_model / h, tiles = (N + SIDE - 1) / SIDE;
    dim3 block(SIDE, SIDE);
    float *scores;

    cudaMalloc(&scores, sizeof(float) * N * N);
    for (int first = 0; first < d_model; first += width) {
        score<<<dim3(tiles, tiles), block>>>(Q + first, K + first, scores, N, d_model, width);
        softmax<<<(N + THREADS - 1) / THREADS, THREADS>>>(scores, N);
        mix<<<dim3((width + SIDE - 1) / SIDE, tiles), block>>>(scores, V + first, output + first, N,
                                                               d_model, width);
    }
    cudaFree(scores);
}
