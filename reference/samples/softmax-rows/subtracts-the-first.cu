// expect: wrong_answer
// Saves a pass by subtracting the row's first input, not its largest, and overflows when the inputs
// are widely spread.
__global__ void kernel(const float *input, float *output, int cols)
{
    const float *row = input + blockIdx.x * cols;
    float sum = 0;

    for (int col = 0; col < cols; col++)
        sum += expf(row[col] - row[0]);
    for (int col = threadIdx.x; col < cols; col += blockDim.x)
        output[blockIdx.x * cols + col] = expf(row[col] - row[0]) / sum;
}

extern "C" void solve(const float *input, float *output, int rows, int cols)
{
    kernel<<<rows, 32>>>(input, output, cols);
}
