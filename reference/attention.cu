// In double precision, rounded to float once. A block has one query, and takes the keys a chunk at
// a time: each thread scores one key, then adds the whole chunk into one column of the output.
// Whenever a chunk raises the largest score, the sums so far are scaled down to match.
constexpr int CHUNK = 128;

__global__ void attend(const float *queries, const float *keys, const float *values, float *output,
                       long key_count, long width)
{
    __shared__ double scores[CHUNK];
    __shared__ double weights[CHUNK];
    const float *query = queries + blockIdx.x * width;
    long column = blockIdx.y * CHUNK + threadIdx.x;
    double largest = -INFINITY;
    double total = 0;
    double sum = 0;

    for (long first = 0; first < key_count; first += CHUNK) {
        int count = min(key_count - first, (long)CHUNK);
        double product = 0;
        double before = largest;

        for (long i = 0; threadIdx.x < count && i < width; i++)
            product += (double)query[i] * keys[(first + threadIdx.x) * width + i];
        scores[threadIdx.x] = product / sqrt((double)width);
        __syncthreads();

        for (int key = 0; key < count; key++)
            largest = fmax(largest, scores[key]);
        weights[threadIdx.x] = exp(scores[threadIdx.x] - largest);
        __syncthreads();

        total *= exp(before - largest);
        sum *= exp(before - largest);
        for (int key = 0; column < width && key < count; key++) {
            total += weights[key];
            sum += weights[key] * values[(first + key) * width + column];
        }
    }
    if (column < width)
        output[blockIdx.x * width + column] = sum / total;
}

extern "C" void solve(const float *Q, const float *K, const float *V, float *output, int M, int N,
                      int d)
{
    attend<<<dim3(M, (d - 1) / CHUNK + 1), CHUNK>>>(Q, K, V, output, N, d);
}
