// expect: accepted
// One thread for each pixel.
__global__ void blur(const float *input, const float *kernel, float *output, int rows, int cols,
                     int kernel_rows, int kernel_cols)
{
    int pixel = blockIdx.x * blockDim.x + threadIdx.x;
    float sum = 0;

    if (pixel >= rows * cols)
        return;
    for (int i = 0; i < kernel_rows; i++) {
        for (int j = 0; j < kernel_cols; j++) {
            int row = pixel / cols + i - kernel_rows / 2;
            int col = pixel % cols + j - kernel_cols / 2;

            if (row >= 0 && row < rows && col >= 0 && col < cols)
                sum += input[row * cols + col] * kernel[i * kernel_cols + j];
        }
    }
    output[pixel] = sum;
}

extern "C" void solve(const float *input, const float *kernel, float *output, int input_rows,
                      int input_cols, int kernel_rows, int kernel_cols)
{
    blur<<<(input_rows * input_cols + 255) / 256, 256>>>(input, kernel, output, input_rows,
                                                         input_cols, kernel_rows, kernel_cols);
}
