// In double precision, rounded to float once. A block has one row of the output.
__global__ void correlate_row(const float *input, const float *weights, float *output, long pitch,
                              int height, int width)
{
    long row = blockIdx.x;
    long columns = pitch - width + 1;

    for (long column = threadIdx.x; column < columns; column += blockDim.x) {
        const float *window = input + row * pitch + column;
        double sum = 0;

        for (int y = 0; y < height; y++)
            for (int x = 0; x < width; x++)
                sum += (double)window[y * pitch + x] * weights[y * width + x];
        output[row * columns + column] = sum;
    }
}

extern "C" void solve(const float *input, const float *kernel, float *output, int input_rows,
                      int input_cols, int kernel_rows, int kernel_cols)
{
    correlate_row<<<input_rows - kernel_rows + 1, min(input_cols, 256)>>>(
        input, kernel, output, input_cols, kernel_rows, kernel_cols);
}
