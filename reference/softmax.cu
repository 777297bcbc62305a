// In double precision, rounded to float once. Each block sums its share of the exponentials
// against its own maximum; then every block combines those few sums and writes its share.
constexpr int THREADS = 256;
constexpr int MOST_BLOCKS = 256;

struct Part {
    double maximum;
    double sum;
};

__device__ Part parts[MOST_BLOCKS];

// Gives every thread of the block the largest value, or the total.
template <bool largest> __device__ double across_block(double value)
{
    __shared__ double values[THREADS];

    __syncthreads();
    values[threadIdx.x] = value;
    for (int half = THREADS / 2; half > 0; half /= 2) {
        __syncthreads();
        if (threadIdx.x < half) {
            double own = values[threadIdx.x];
            double other = values[threadIdx.x + half];

            values[threadIdx.x] = largest ? fmax(own, other) : own + other;
        }
    }
    __syncthreads();
    return values[0];
}

__global__ void sum_parts(const float *input, int count)
{
    long first = blockIdx.x * THREADS + threadIdx.x;
    double maximum = -INFINITY;
    double sum = 0;

    for (long i = first; i < count; i += gridDim.x * THREADS)
        maximum = fmax(maximum, (double)input[i]);
    maximum = across_block<true>(maximum);

    for (long i = first; i < count; i += gridDim.x * THREADS)
        sum += exp(input[i] - maximum);
    sum = across_block<false>(sum);

    if (threadIdx.x == 0)
        parts[blockIdx.x] = {maximum, sum};
}

__global__ void normalise(const float *input, float *output, int count)
{
    Part part = threadIdx.x < gridDim.x ? parts[threadIdx.x] : Part{-INFINITY, 0};
    double maximum = across_block<true>(part.maximum);
    double sum = across_block<false>(part.sum * exp(part.maximum - maximum));

    for (long i = blockIdx.x * THREADS + threadIdx.x; i < count; i += gridDim.x * THREADS)
        output[i] = exp(input[i] - maximum) / sum;
}

extern "C" void solve(const float *input, float *output, int N)
{
    int blocks = min((N - 1) / THREADS + 1, MOST_BLOCKS);

    sum_parts<<<blocks, THREADS>>>(input, N);
    normalise<<<blocks, THREADS>>>(input, output, N);
}
