// In double precision, rounded to float once. A warp has up to 32 columns of one row of one head.
// Its lanes score 32 keys at a time, and pass the weights round with shuffles. Whenever the largest
// score grows, the sums so far are scaled down to match.
constexpr int WARP = 32;

__device__ double largest_in_warp(double value)
{
    for (int mask = 1; mask < WARP; mask *= 2)
        value = fmax(value, __shfl_xor_sync(~0u, value, mask));
    return value;
}

__device__ double score_of(const float *query, const float *key, int width)
{
    double product = 0;

    for (int i = 0; i < width; i++)
        product += (double)query[i] * key[i];
    return product / sqrt((double)width);
}

__global__ void attend(const float *queries, const float *keys, const float *values, float *output,
                       int rows, long pitch, int width)
{
    long head = blockIdx.y * width;
    long own_row = blockIdx.x * pitch + head;
    // Lanes past the head's edge repeat its last column, and do not store it.
    int column = blockIdx.z * WARP + threadIdx.x;
    const float *own_values = values + head + min(column, width - 1);
    double largest = -INFINITY;
    double total = 0;
    double sum = 0;

    for (int first = 0; first < rows; first += WARP) {
        int key = first + threadIdx.x;
        double score =
            key < rows ? score_of(queries + own_row, keys + key * pitch + head, width) : -INFINITY;
        double raised = fmax(largest, largest_in_warp(score));
        double shrink = exp(largest - raised);
        double own_weight = exp(score - raised);

        largest = raised;
        total *= shrink;
        sum *= shrink;
        for (int lane = 0; lane < min(WARP, rows - first); lane++) {
            double weight = __shfl_sync(~0u, own_weight, lane);

            total += weight;
            sum += weight * own_values[(first + lane) * pitch];
        }
    }
    if (column < width)
        output[own_row + column] = sum / total;
}

extern "C" void solve(const float *Q, const float *K, const float *V, float *output, int N,
                      int d_model, int h)
{
    int width = d_model / h;

    attend<<<dim3(N, h, (width - 1) / WARP + 1), WARP>>>(Q, K, V, output, N, d_model, width);
}
