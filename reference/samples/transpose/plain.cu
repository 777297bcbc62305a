// expect: accepted
// One thread for each element. The reads are coalesced, and the writes are not.
__global__ void kernel(const float *input, float *output, int rows, int cols)
{
    int column = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;

    if (row < rows && column < cols)
        output[column * rows + row] = input[row * cols + column];
}

extern "C" void solve(const float *input, float *output, int rows, int cols)
{
    kernel<<<dim3((cols + 15) / 16, (rows + 15) / 16), dim3(16, 16)>>>(input, output, rows, cols);
}
