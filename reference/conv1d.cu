// In double precision, rounded to float once.
constexpr int THREADS = 256;

__global__ void correlate(const float *input, const float *weights, float *output, int outputs,
                          int taps)
{
    long place = (long)blockIdx.x * THREADS + threadIdx.x;
    double sum = 0;

    if (place >= outputs)
        return;
    for (int tap = 0; tap < taps; tap++)
        sum += (double)input[place + tap] * weights[tap];
    output[place] = sum;
}

extern "C" void solve(const float *input, const float *kernel, float *output, int input_size,
                      int kernel_size)
{
    int outputs = input_size - kernel_size + 1;

    correlate<<<(outputs - 1) / THREADS + 1, THREADS>>>(input, kernel, output, outputs,
                                                        kernel_size);
}
