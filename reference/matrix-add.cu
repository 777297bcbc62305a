__global__ void add(const float *A, const float *B, float *C, long count)
{
    long index = (long)blockIdx.x * blockDim.x + threadIdx.x;

    if (index < count)
        C[index] = A[index] + B[index];
}

extern "C" void solve(const float *A, const float *B, float *C, int N)
{
    long count = (long)N * N;

    add<<<(count - 1) / 256 + 1, 256>>>(A, B, C, count);
}
