// One float addition is correctly rounded, so no answer is more accurate.
__global__ void add(const float *a, const float *b, float *c, int count)
{
    long index = (long)blockIdx.x * blockDim.x + threadIdx.x;

    if (index < count)
        c[index] = a[index] + b[index];
}

extern "C" void solve(const float *A, const float *B, float *C, int N)
{
    add<<<(N - 1) / 256 + 1, 256>>>(A, B, C, N);
}
