// expect: accepted
// One thread for each element, in tiles of 32 by 8.
__global__ void kernel(const float *A, const float *B, float *C, int N)
{
    int column = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;

    if (row < N && column < N)
        C[row * N + column] = A[row * N + column] + B[row * N + column];
}

extern "C" void solve(const float *A, const float *B, float *C, int N)
{
    kernel<<<dim3((N + 31) / 32, (N + 7) / 8), dim3(32, 8)>>>(A, B, C, N);
}
