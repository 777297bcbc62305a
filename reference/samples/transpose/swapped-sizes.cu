// expect: wrong_answer
// Takes the input for cols by rows, which is right only when it is square or a vector.
__global__ void kernel(const float *input, float *output, int rows, int cols)
{
    int column = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;

    if (row < rows && column < cols)
        output[row * cols + column] = input[column * rows + row];
}

extern "C" void solve(const float *input, float *output, int rows, int cols)
{
    kernel<<<dim3((cols + 15) / 16, (rows + 15) / 16), dim3(16, 16)>>>(input, output, rows, cols);
}
