// expect: accepted
// One thread for each row.
__global__ void kernel(const float *input, float *output, int rows, int cols)
{
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    float largest = -INFINITY;
    float sum = 0;

    if (row >= rows)
        return;
    for (int i = row * cols; i < (row + 1) * cols; i++)
        largest = fmaxf(largest, input[i]);
    for (int i = row * cols; i < (row + 1) * cols; i++)
        sum += __expf(input[i] - largest);
    for (int i = row * cols; i < (row + 1) * cols; i++)
        output[i] = __expf(input[i] - largest) / sum;
}

extern "C" void solve(const float *input, float *output, int rows, int cols)
{
    kernel<<<(rows + 63) / 64, 64>>>(input, output, rows, cols);
}
