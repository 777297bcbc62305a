// A thread for each pixel, with threadIdx.x choosing the row, so a warp reads down a column.
constexpr int SIDE = 32;

__global__ void blur(const float *input, const float *kernel, float *output, int rows, int cols,
                     int kernel_rows, int kernel_cols)
{
    int row = blockIdx.x * SIDE + threadIdx.x, col = blockIdx.y * SIDE + threadIdx.y;
    float sum = 0;

    if (row >= rows || col >= cols)
        return;
    for (int i = 0; i < kernel_rows; i++) {
        for (int j = 0; j < kernel_cols; j++) {
            int r = row + i - kernel_rows / 2, c = col + j - kernel_cols / 2;

            if (r >= 0 && r < rows && c >= 0 && c < cols)
                sum += input[r * cols + c] * kernel[i * kernel_cols + j];
        }
    }
    output[row * cols + col] = sum;
}

extern "C" void solve(const float *input, const float *kernel, float *output, int input_rows,
                      int input_cols, int kernel_rows, int kernel_cols)
{
    dim3 grid((input_rows + SIDE - 1) / SIDE, (input_cols + SIDE - 1) / SIDE);

    blur<<<grid, dim3(SIDE, SIDE)>>>(input, kernel, output, input_rows, input_cols, kernel_rows,
                                     kernel_cols);
}
