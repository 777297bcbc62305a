// tolerance: {atol: 1e-11, rtol: 1.2e-7}
struct Sizes {
    int input_cols, kernel_cols, taps, cols;
};

template <typename Real>
__host__ __device__ double element(const Real *input, const Real *kernel, Sizes sizes, int i)
{
    double sum = 0;

    for (int tap = sizes.taps - 1; tap >= 0; tap--) {
        int row = i / sizes.cols + tap / sizes.kernel_cols;
        int col = i % sizes.cols + tap % sizes.kernel_cols;

        sum += (double)kernel[tap] * input[row * sizes.input_cols + col];
    }
    return sum;
}

// For the sizes that the host could not finish in time.
__global__ void convolve(const float *input, const float *kernel, float *output, Sizes sizes,
                         int count)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;

    if (i < count)
        output[i] = element(input, kernel, sizes, i);
}

extern "C" void solve(const float *input, const float *kernel, float *output, int input_rows,
                      int input_cols, int kernel_rows, int kernel_cols)
{
    Sizes sizes = {input_cols, kernel_cols, kernel_rows * kernel_cols,
                   input_cols - kernel_cols + 1};
    int count = (input_rows - kernel_rows + 1) * sizes.cols;

    if (1.0 * count * sizes.taps > 1e7) {
        convolve<<<(count + 255) / 256, 256>>>(input, kernel, output, sizes, count);
        return;
    }

    Doubles image = fetch(input, input_rows * input_cols), weights = fetch(kernel, sizes.taps);
    Doubles sums(count);
    for (int i = 0; i < count; i++)
        sums[i] = element(image.data(), weights.data(), sizes, i);
    deliver(output, sums);
}
