// expect: wrong_answer
// Flips the kernel, as a textbook's convolution does.
__global__ void convolve(const float *input, const float *kernel, float *output, int input_cols,
                         int kernel_cols, int taps)
{
    int cols = input_cols - kernel_cols + 1;

    for (int col = threadIdx.x; col < cols; col += blockDim.x) {
        float sum = 0;

        for (int tap = 0; tap < taps; tap++)
            sum += input[(blockIdx.x + tap / kernel_cols) * input_cols + col + tap % kernel_cols] *
                   kernel[taps - 1 - tap];
        output[blockIdx.x * cols + col] = sum;
    }
}

extern "C" void solve(const float *input, const float *kernel, float *output, int input_rows,
                      int input_cols, int kernel_rows, int kernel_cols)
{
    convolve<<<input_rows - kernel_rows + 1, 128>>>(input, kernel, output, input_cols, kernel_cols,
                                                    kernel_rows * kernel_cols);
}
