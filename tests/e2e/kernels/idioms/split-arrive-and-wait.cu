// A cuda::barrier's separate arrive and wait order the writes and reads of a shared tile.
// problem: transpose
#include <cuda/barrier>

#pragma nv_diag_suppress static_var_with_dynamic_init

__global__ void transpose(const float *input, float *output, int rows, int cols)
{
    __shared__ float tile[16][17];
    __shared__ cuda::barrier<cuda::thread_scope_block> barrier;
    int x = threadIdx.x;
    int y = threadIdx.y;
    if (x == 0 && y == 0)
        init(&barrier, 256);
    __syncthreads();

    int top = blockIdx.y * 16;
    int left = blockIdx.x * 16;
    if (top + y < rows && left + x < cols)
        tile[y][x] = input[(top + y) * cols + left + x];
    auto token = barrier.arrive();
    bool inside = left + y < cols && top + x < rows;
    barrier.wait(std::move(token));
    if (inside)
        output[(left + y) * rows + top + x] = tile[x][y];
}

extern "C" void solve(const float *input, float *output, int rows, int cols)
{
    transpose<<<dim3((cols + 15) / 16, (rows + 15) / 16), dim3(16, 16)>>>(input, output, rows,
                                                                          cols);
}
