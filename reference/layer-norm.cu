// In double precision, rounded to float once. A warp has one row. The variance is taken about the
// mean, in a second pass.
constexpr int WARP = 32;

__device__ double warp_total(double value)
{
    for (int mask = WARP / 2; mask > 0; mask /= 2)
        value += __shfl_xor_sync(~0u, value, mask);
    return value;
}

__global__ void normalise_row(const float *input, const float *weight, const float *bias,
                              float *output, long features, double eps)
{
    const float *row = input + blockIdx.x * features;
    double sum = 0;
    double squares = 0;

    for (long i = threadIdx.x; i < features; i += WARP)
        sum += row[i];
    double mean = warp_total(sum) / features;

    for (long i = threadIdx.x; i < features; i += WARP)
        squares += (row[i] - mean) * (row[i] - mean);
    double scale = 1 / sqrt(warp_total(squares) / features + eps);

    for (long i = threadIdx.x; i < features; i += WARP)
        output[blockIdx.x * features + i] = (row[i] - mean) * scale * weight[i] + bias[i];
}

extern "C" void solve(const float *input, const float *weight, const float *bias, float *output,
                      int N, int C, float eps)
{
    normalise_row<<<N, WARP>>>(input, weight, bias, output, C, eps);
}
