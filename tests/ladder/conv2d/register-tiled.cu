// Each thread keeps a column of 8 sums and slides a window of registers down the tile, so two reads
// of shared memory serve 8 products.
constexpr int WIDTH = 32;
constexpr int HEIGHT = 64;
constexpr int OWN = 8;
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
    int y = threadIdx.y * OWN;

    for (int i = threadIdx.y; i < HEIGHT + kernel_rows - 1; i += blockDim.y) {
        for (int j = x; j < WIDTH + kernel_cols - 1; j += WIDTH) {
            bool inside = top + i < input_rows && left + j < input_cols;

            tile[i][j] = inside ? input[(top + i) * input_cols + left + j] : 0;
        }
    }
    for (int i = threadIdx.y; i < kernel_rows && x < kernel_cols; i += blockDim.y)
        weights[i][x] = kernel[i * kernel_cols + x];
    __syncthreads();

    float sums[OWN] = {};

    for (int j = 0; j < kernel_cols; j++) {
        float window[OWN + LONGEST - 1];

        for (int i = 0; i < OWN - 1; i++)
            window[i] = tile[y + i][x + j];
#pragma unroll
        for (int i = 0; i < LONGEST; i++) {
            if (i >= kernel_rows)
                break;
            window[i + OWN - 1] = tile[y + i + OWN - 1][x + j];
            for (int k = 0; k < OWN; k++)
                sums[k] += window[i + k] * weights[i][j];
        }
    }
    for (int k = 0; k < OWN; k++)
        if (top + y + k < rows && left + x < cols)
            output[(top + y + k) * cols + left + x] = sums[k];
}

extern "C" void solve(const float *input, const float *kernel, float *output, int input_rows,
                      int input_cols, int kernel_rows, int kernel_cols)
{
    int rows = input_rows - kernel_rows + 1;
    int cols = input_cols - kernel_cols + 1;
    dim3 grid((cols + WIDTH - 1) / WIDTH, (rows + HEIGHT - 1) / HEIGHT);

    convolve<<<grid, dim3(WIDTH, HEIGHT / OWN)>>>(input, kernel, output, input_rows, input_cols,
                                                  kernel_rows, kernel_cols);
}
