// Each thread takes 64 neighbouring elements, so a warp touches 32 lines at once.
__global__ void add(const float *A, const float *B, float *C, int N)
{
    int first = 64 * (blockIdx.x * blockDim.x + threadIdx.x);

    for (int i = first; i < min(first + 64, N); i++)
        C[i] = A[i] + B[i];
}

extern "C" void solve(const float *A, const float *B, float *C, int N)
{
    add<<<(N + 64 * 256 - 1) / (64 * 256), 256>>>(A, B, C, N);
}
