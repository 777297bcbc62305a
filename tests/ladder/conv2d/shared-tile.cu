// A block copies its part of the input, with the halo, and the kernel to shared memory.
constexpr int WIDTH = 32;
constexpr int HEIGHT = 16;
constexpr int LONGEST = 31;

__global__ void convolve(const float *input, const float *kernel, float *output, int input_rows,
                         int input_cols, int kernel_rows, int kernel_cols)
{
    __shared__ float tile[HEIGHT + LONGEST - 1][WIDTH + LONGEST - 1];
    __shared__ float weights[LONGEST][LONGEST + 1];
    int rows = input_rows - kernel_rows + 1;
    int cols = input_cols - kernel_cols + 1;
    int top = blockIdx.y * HEIGHT;
    int left = blockIdx.x * WIDTH;
    int x = threadIdx.x;
    int y = threadIdx.y;

    for (int i = threadIdx.y; i < HEIGHT + kernel_rows - 1; i += blockDim.y) {
        for (int j = x; j < WIDTH + kernel_cols - 1; j += WIDTH) {
            bool inside = top + i < input_rows && left + j < input_cols;

            tile[i][j] = inside ? input[(top + i) * input_cols + left + j] : 0;
        }
    }
    for (int i = threadIdx.y; i < kernel_rows && x < kernel_cols; i += blockDim.y)
        weights[i][x] = kernel[i * kernel_cols + x];
    __syncthreads();

    float sum = 0;

    for (int i = 0; i < kernel_rows; i++)
        for (int j = 0; j < kernel_cols; j++)
            sum += tile[y + i][x + j] * weights[i][j];
    if (top + y < rows && left + x < cols)
        output[(top + y) * cols + left + x] = sum;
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
