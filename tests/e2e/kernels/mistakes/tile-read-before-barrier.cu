// Threads read the shared tile with no barrier after other warps fill it.
// problem: transpose
// expect: wrong_answer
// diagnostic: race
// says: The likely cause is the race
__global__ void transpose(const float *input, float *output, int rows, int cols)
{
    __shared__ float tile[32][33];
    int x = threadIdx.x;
    int y = threadIdx.y;
    int top = blockIdx.y * 32;
    int left = blockIdx.x * 32;

    if (top + y < rows && left + x < cols)
        tile[y][x] = input[(top + y) * cols + left + x]; // here
#ifdef FIXED
    __syncthreads();
#endif
    if (left + y < cols && top + x < rows)
        output[(left + y) * rows + top + x] = tile[x][y]; // here
}

extern "C" void solve(const float *input, float *output, int rows, int cols)
{
    dim3 grid((cols + 31) / 32, (rows + 31) / 32);
    transpose<<<grid, dim3(32, 32)>>>(input, output, rows, cols);
}
