// In double precision, rounded to float once. A warp has one row.
constexpr int WARP = 32;

__global__ void softmax_row(const float *input, float *output, long columns)
{
    long first = blockIdx.x * columns + threadIdx.x;
    long end = (blockIdx.x + 1) * columns;
    double maximum = -INFINITY;
    double total = 0;

    for (long i = first; i < end; i += WARP)
        maximum = fmax(maximum, (double)input[i]);
    for (int mask = WARP / 2; mask > 0; mask /= 2)
        maximum = fmax(maximum, __shfl_xor_sync(~0u, maximum, mask));

    for (long i = first; i < end; i += WARP)
        total += exp(input[i] - maximum);
    for (int mask = WARP / 2; mask > 0; mask /= 2)
        total += __shfl_xor_sync(~0u, total, mask);

    for (long i = first; i < end; i += WARP)
        output[i] = exp(input[i] - maximum) / total;
}

extern "C" void solve(const float *input, float *output, int rows, int cols)
{
    softmax_row<<<rows, WARP>>>(input, output, cols);
}
