// expect: wrong_answer
// Checks only the flat index, so the end of one row is taken for the neighbour of the next.
__global__ void blur(const float *input, const float *kernel, float *output, int count, int cols,
                     int kernel_rows, int kernel_cols)
{
    for (int pixel = blockIdx.x * 256 + threadIdx.x; pixel < count; pixel += gridDim.x * 256) {
        int corner = pixel - kernel_rows / 2 * cols - kernel_cols / 2;
        float sum = 0;

        for (int tap = 0; tap < kernel_rows * kernel_cols; tap++) {
            int source = corner + tap / kernel_cols * cols + tap % kernel_cols;

            if (source >= 0 && source < count)
                sum += input[source] * kernel[tap];
        }
        output[pixel] = sum;
    }
}

extern "C" void solve(const float *input, const float *kernel, float *output, int input_rows,
                      int input_cols, int kernel_rows, int kernel_cols)
{
    blur<<<64, 256>>>(input, kernel, output, input_rows * input_cols, input_cols, kernel_rows,
                      kernel_cols);
}
