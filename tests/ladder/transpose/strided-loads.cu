// A thread for each element. A warp writes along a row, so its loads are a whole row apart.
constexpr int TILE = 32;

__global__ void transpose(const float *input, float *output, int rows, int cols)
{
    int row = blockIdx.x * TILE + threadIdx.x;
    int column = blockIdx.y * TILE + threadIdx.y;

    if (row < rows && column < cols)
        output[column * rows + row] = input[row * cols + column];
}

extern "C" void solve(const float *input, float *output, int rows, int cols)
{
    dim3 grid((rows + TILE - 1) / TILE, (cols + TILE - 1) / TILE);

    transpose<<<grid, dim3(TILE, TILE)>>>(input, output, rows, cols);
}
