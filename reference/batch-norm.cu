// In double precision, rounded to float once. A block has 32 channels, and its warps share out the
// samples. The variance is taken about the mean, in a second pass.
constexpr int CHANNELS = 32;
constexpr int SHARES = 8;

// Gives each thread the total of its channel's shares.
__device__ double channel_total(double share)
{
    __shared__ double shares[SHARES][CHANNELS];
    double total = 0;

    __syncthreads();
    shares[threadIdx.y][threadIdx.x] = share;
    __syncthreads();
    for (int i = 0; i < SHARES; i++)
        total += shares[i][threadIdx.x];
    return total;
}

__global__ void normalise(const float *input, const float *gamma, const float *beta, float *output,
                          long samples, long channels, double eps)
{
    long channel = (long)blockIdx.x * CHANNELS + threadIdx.x;
    long first = threadIdx.y * channels + channel;
    long end = channel < channels ? samples * channels : 0;
    double sum = 0;
    double squares = 0;

    for (long i = first; i < end; i += SHARES * channels)
        sum += input[i];
    double mean = channel_total(sum) / samples;

    for (long i = first; i < end; i += SHARES * channels)
        squares += (input[i] - mean) * (input[i] - mean);
    double scale = 1 / sqrt(channel_total(squares) / samples + eps);

    for (long i = first; i < end; i += SHARES * channels)
        output[i] = (input[i] - mean) * scale * gamma[channel] + beta[channel];
}

extern "C" void solve(const float *input, const float *gamma, const float *beta, float *output,
                      int N, int C, float eps)
{
    normalise<<<(C - 1) / CHANNELS + 1, dim3(CHANNELS, SHARES)>>>(input, gamma, beta, output, N, C,
                                                                  eps);
}
