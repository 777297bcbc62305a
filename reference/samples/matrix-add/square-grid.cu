// expect: wrong_answer
// Sizes the grid for square tiles, though the blocks are only 8 rows high.
__global__ void kernel(const float *A, const float *B, float *C, int N)
{
    int column = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;

    if (row < N && column < N)
        C[row * N + column] = A[row * N + column] + B[row * N + column];
}

extern "C" void solve(const float *A, const float *B, float *C, int N)
{
    kernel<<<dim3((N + 31) / 32, (N + 31) / 32), dim3(32, 8)>>>(A, B, C, N);
}
