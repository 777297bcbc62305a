// expect: accepted
// Slow but right: each block has one thread.
__global__ void kernel(const float *A, const float *B, float *C, int N)
{
    int i = blockIdx.x;

    if (i < N)
        C[i] = A[i] + B[i];
}

extern "C" void solve(const float *A, const float *B, float *C, int N)
{
    kernel<<<N, 1>>>(A, B, C, N);
}
