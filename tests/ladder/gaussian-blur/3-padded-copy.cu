// The image is copied into a border of zeros, so the inner loop tests no bounds. The weights are
// in constant memory.
constexpr int WIDTH = 64;
constexpr int HEIGHT = 4;
constexpr int LONGEST = 21;

__constant__ float weights[LONGEST * LONGEST];

__global__ void blur(const float *__restrict__ padded, float *__restrict__ output, int rows,
                     int cols, int kernel_rows, int kernel_cols)
{
    int row = blockIdx.y * HEIGHT + threadIdx.y, col = blockIdx.x * WIDTH + threadIdx.x;
    int pitch = cols + kernel_cols - 1;
    float sum = 0;

    if (row >= rows || col >= cols)
        return;
    for (int i = 0; i < kernel_rows; i++)
        for (int j = 0; j < kernel_cols; j++)
            sum += padded[(row + i) * pitch + col + j] * weights[i * kernel_cols + j];
    output[row * cols + col] = sum;
}

extern "C" void solve(const float *input, const float *kernel, float *output, int input_rows,
                      int input_cols, int kernel_rows, int kernel_cols)
{
    int pitch = input_cols + kernel_cols - 1;
    size_t bytes = sizeof(float) * pitch * (input_rows + kernel_rows - 1);
    dim3 grid((input_cols + WIDTH - 1) / WIDTH, (input_rows + HEIGHT - 1) / HEIGHT);
    float *padded;

    cudaMalloc(&padded, bytes);
    cudaMemset(padded, 0, bytes);
    cudaMemcpy2D(padded + kernel_rows / 2 * pitch + kernel_cols / 2, pitch * sizeof(float), input,
                 input_cols * sizeof(float), input_cols * sizeof(float), input_rows,
                 cudaMemcpyDeviceToDevice);
    cudaMemcpyToSymbol(weights, kernel, kernel_rows * kernel_cols * sizeof(float), 0,
                       cudaMemcpyDeviceToDevice);
    blur<<<grid, dim3(WIDTH, HEIGHT)>>>(padded, output, input_rows, input_cols, kernel_rows,
                                        kernel_cols);
    cudaFree(padded);
}
