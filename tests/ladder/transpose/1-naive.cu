// A thread for each element. A warp reads along a row, so its stores are a whole row apart.
constexpr int TILE = 32;

__global__ void transpose(const float *input, float *output, int rows, int cols)
{
    int column = blockIdx.x * TILE + threadIdx.x;
    int row = blockIdx.y * TILE + threadIdx.y;

    if (row < rows && column < cols)
        output[column * rows + row] = input[row * cols + column];
}

extern "C" void solve(const float *input, float *output, int rows, int cols)
{
    dim3 grid((cols + TILE - 1) / TILE, (rows + TILE - 1) / TILE);

    transpose<<<grid, dim3(TILE, TILE)>>>(input, output, rows, cols);
}
