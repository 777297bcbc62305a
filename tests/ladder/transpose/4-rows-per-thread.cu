// Each thread moves four elements of the padded tile, so more loads are in flight at once.
constexpr int TILE = 32;
constexpr int ROWS_AT_ONCE = 8;

__global__ void transpose(const float *input, float *output, int rows, int cols)
{
    __shared__ float tile[TILE][TILE + 1];
    int x = threadIdx.x;
    int top = blockIdx.y * TILE;
    int left = blockIdx.x * TILE;
    float held[TILE / ROWS_AT_ONCE];

    for (int i = 0; i < TILE / ROWS_AT_ONCE; i++) {
        int row = top + threadIdx.y + i * ROWS_AT_ONCE;

        held[i] = row < rows && left + x < cols ? input[row * cols + left + x] : 0;
    }
    for (int i = 0; i < TILE / ROWS_AT_ONCE; i++)
        tile[threadIdx.y + i * ROWS_AT_ONCE][x] = held[i];
    __syncthreads();

    for (int i = 0; i < TILE / ROWS_AT_ONCE; i++) {
        int y = threadIdx.y + i * ROWS_AT_ONCE;

        if (left + y < cols && top + x < rows)
            output[(left + y) * rows + top + x] = tile[x][y];
    }
}

extern "C" void solve(const float *input, float *output, int rows, int cols)
{
    dim3 grid((cols + TILE - 1) / TILE, (rows + TILE - 1) / TILE);

    transpose<<<grid, dim3(TILE, ROWS_AT_ONCE)>>>(input, output, rows, cols);
}
