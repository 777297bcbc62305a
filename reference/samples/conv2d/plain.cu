// expect: accepted
// One thread for each output.
__global__ void convolve(const float *input, const float *kernel, float *output, int rows, int cols,
                         int input_cols, int kernel_rows, int kernel_cols)
{
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    float sum = 0;

    if (row >= rows || col >= cols)
        return;
    for (int i = 0; i < kernel_rows; i++)
        for (int j = 0; j < kernel_cols; j++)
            sum += input[(row + i) * input_cols + col + j] * kernel[i * kernel_cols + j];
    output[row * cols + col] = sum;
}

extern "C" void solve(const float *input, const float *kernel, float *output, int input_rows,
                      int input_cols, int kernel_rows, int kernel_cols)
{
    int rows = input_rows - kernel_rows + 1;
    int cols = input_cols - kernel_cols + 1;

    convolve<<<dim3((cols + 31) / 32, (rows + 7) / 8), dim3(32, 8)>>>(
        input, kernel, output, rows, cols, input_cols, kernel_rows, kernel_cols);
}
