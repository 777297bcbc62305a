// In double precision, rounded to float once. A block has one row of the image.
__global__ void blur_row(const float *input, const float *weights, float *output, int rows,
                         int columns, int height, int width)
{
    int top = (int)blockIdx.x - height / 2;

    for (int column = threadIdx.x; column < columns; column += blockDim.x) {
        int left = column - width / 2;
        double sum = 0;

        for (int y = max(0, -top); y < min(height, rows - top); y++)
            for (int x = max(0, -left); x < min(width, columns - left); x++)
                sum += (double)input[(long)(top + y) * columns + left + x] * weights[y * width + x];
        output[(long)blockIdx.x * columns + column] = sum;
    }
}

extern "C" void solve(const float *input, const float *kernel, float *output, int input_rows,
                      int input_cols, int kernel_rows, int kernel_cols)
{
    blur_row<<<input_rows, min(input_cols, 256)>>>(input, kernel, output, input_rows, input_cols,
                                                   kernel_rows, kernel_cols);
}

// The bell is wide, so that leaving out even a corner's weight is noticed.
__global__ void make_bell(float *weights, int height, int width)
{
    double total = 0;

    for (int i = 0; i < height * width; i++) {
        float y = (i / width - height / 2) / (float)height;
        float x = (i % width - width / 2) / (float)width;

        weights[i] *= expf(-6 * (x * x + y * y));
        total += weights[i];
    }
    for (int i = 0; i < height * width; i++)
        weights[i] /= total;
}

extern "C" void shape_kernel(float *input, float *kernel, float *output, int input_rows,
                             int input_cols, int kernel_rows, int kernel_cols,
                             unsigned long long seed)
{
    make_bell<<<1, 1>>>(kernel, kernel_rows, kernel_cols);
}
