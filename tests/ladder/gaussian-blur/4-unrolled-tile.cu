// A block blurs a tile in shared memory, four rows a thread. The loops of a 7 by 7 kernel are
// unrolled by a template, so that the four rows share their loads.
constexpr int TILE = 32;
constexpr int EACH = 4;
constexpr int THREADS = TILE * TILE / EACH;
constexpr int LONGEST = 21;

template <int FIXED>
__global__ void blur(const float *__restrict__ input, const float *__restrict__ kernel,
                     float *__restrict__ output, int rows, int cols, int kernel_rows,
                     int kernel_cols)
{
    __shared__ float tile[TILE + LONGEST - 1][TILE + LONGEST - 1], weights[LONGEST * LONGEST];
    const int high = FIXED ? FIXED : kernel_rows, wide = FIXED ? FIXED : kernel_cols;
    const int across = TILE + wide - 1;
    int top = blockIdx.y * TILE, left = blockIdx.x * TILE;
    int x = threadIdx.x % TILE, y = threadIdx.x / TILE * EACH;
    float sums[EACH] = {};

    for (int i = threadIdx.x; i < high * wide; i += THREADS)
        weights[i] = kernel[i];
    for (int i = threadIdx.x; i < (TILE + high - 1) * across; i += THREADS) {
        int r = top + i / across - high / 2, c = left + i % across - wide / 2;

        tile[i / across][i % across] =
            r >= 0 && r < rows && c >= 0 && c < cols ? input[r * cols + c] : 0;
    }
    __syncthreads();

#pragma unroll
    for (int j = 0; j < wide; j++)
#pragma unroll
        for (int i = 0; i < high; i++)
            for (int e = 0; e < EACH; e++)
                sums[e] += tile[y + e + i][x + j] * weights[i * wide + j];
    for (int e = 0; e < EACH; e++)
        if (top + y + e < rows && left + x < cols)
            output[(top + y + e) * cols + left + x] = sums[e];
}

extern "C" void solve(const float *input, const float *kernel, float *output, int input_rows,
                      int input_cols, int kernel_rows, int kernel_cols)
{
    dim3 grid((input_cols + TILE - 1) / TILE, (input_rows + TILE - 1) / TILE);

    if (kernel_rows == 7 && kernel_cols == 7)
        blur<7><<<grid, THREADS>>>(input, kernel, output, input_rows, input_cols, 7, 7);
    else
        blur<0><<<grid, THREADS>>>(input, kernel, output, input_rows, input_cols, kernel_rows,
                                   kernel_cols);
}
