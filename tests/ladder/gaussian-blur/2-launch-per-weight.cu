// Each launch adds one shifted and weighted copy of the image to the output.
constexpr int THREADS = 256;

__global__ void add_shifted(const float *input, const float *weight, float *output, int rows,
                            int cols, int down, int right)
{
    int i = blockIdx.x * THREADS + threadIdx.x;
    int r = i / cols + down, c = i % cols + right;

    if (i < rows * cols && r >= 0 && r < rows && c >= 0 && c < cols)
        output[i] += *weight * input[r * cols + c];
}

extern "C" void solve(const float *input, const float *kernel, float *output, int input_rows,
                      int input_cols, int kernel_rows, int kernel_cols)
{
    int pixels = input_rows * input_cols;

    cudaMemset(output, 0, pixels * sizeof(float));
    for (int i = 0; i < kernel_rows; i++)
        for (int j = 0; j < kernel_cols; j++)
            add_shifted<<<(pixels + THREADS - 1) / THREADS, THREADS>>>(
                input, kernel + i * kernel_cols + j, output, input_rows, input_cols,
                i - kernel_rows / 2, j - kernel_cols / 2);
}
