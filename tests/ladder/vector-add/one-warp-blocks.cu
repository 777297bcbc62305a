// A thread for each element, in blocks of one warp.
__global__ void add(const float *A, const float *B, float *C, int N)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;

    if (i < N)
        C[i] = A[i] + B[i];
}

extern "C" void solve(const float *A, const float *B, float *C, int N)
{
    add<<<(N + 31) / 32, 32>>>(A, B, C, N);
}
