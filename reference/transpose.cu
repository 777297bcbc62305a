// One thread for each output, so that no side is bound by the limits of a grid's y.
__global__ void transpose(const float *input, float *output, long rows, long cols)
{
    long index = (long)blockIdx.x * blockDim.x + threadIdx.x;

    if (index < rows * cols)
        output[index] = input[index % rows * cols + index / rows];
}

extern "C" void solve(const float *input, float *output, int rows, int cols)
{
    transpose<<<((long)rows * cols - 1) / 256 + 1, 256>>>(input, output, rows, cols);
}
