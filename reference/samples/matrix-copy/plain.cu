// expect: accepted
// One thread for each element of the flattened matrix.
__global__ void kernel(const float *A, float *B, int count)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;

    if (i < count)
        B[i] = A[i];
}

extern "C" void solve(const float *A, float *B, int N)
{
    kernel<<<(N * N + 255) / 256, 256>>>(A, B, N * N);
}
