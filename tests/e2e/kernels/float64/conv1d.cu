// tolerance: {atol: 1e-11, rtol: 1.2e-7}
// For the sizes that the host could not finish in time.
__global__ void convolve(const float *input, const float *kernel, float *output, int count,
                         int size)
{
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x) {
        double sum = 0;

        for (int j = size - 1; j >= 0; j--)
            sum += (double)kernel[j] * input[i + j];
        output[i] = sum;
    }
}

extern "C" void solve(const float *input, const float *kernel, float *output, int input_size,
                      int kernel_size)
{
    int count = input_size - kernel_size + 1;

    if (1.0 * count * kernel_size > 1e8) {
        convolve<<<1024, 256>>>(input, kernel, output, count, kernel_size);
        return;
    }

    Doubles signal = fetch(input, input_size), weights = fetch(kernel, kernel_size), sums(count);
    for (int j = 0; j < kernel_size; j++)
        for (int i = 0; i < count; i++)
            sums[i] += weights[j] * signal[i + j];
    deliver(output, sums);
}
