// A thread for each output reads its window and the kernel from global memory.
constexpr int WIDTH = 32;
constexpr int HEIGHT = 8;

__global__ void convolve(const float *input, const float *kernel, float *output, int input_rows,
                         int input_cols, int kernel_rows, int kernel_cols)
{
    int rows = input_rows - kernel_rows + 1;
    int cols = input_cols - kernel_cols + 1;
    int column = blockIdx.x * WIDTH + threadIdx.x;
    int row = blockIdx.y * HEIGHT + threadIdx.y;
    float sum = 0;

    if (row >= rows || column >= cols)
        return;
    for (int i = 0; i < kernel_rows; i++)
        for (int j = 0; j < kernel_cols; j++)
            sum += input[(row + i) * input_cols + column + j] * kernel[i * kernel_cols + j];
    output[row * cols + column] = sum;
}

extern "C" void solve(const float *input, const float *kernel, float *output, int input_rows,
                      int input_cols, int kernel_rows, int kernel_cols)
{
    int rows = input_rows - kernel_rows + 1;
    int cols = input_cols - kernel_cols + 1;
    dim3 grid((cols + WIDTH - 1) / WIDTH, (rows + HEIGHT - 1) / HEIGHT);

    convolve<<<grid, dim3(WIDTH, HEIGHT)>>>(input, kernel, output, input_rows, input_cols,
                                            kernel_rows, kernel_cols);
}
