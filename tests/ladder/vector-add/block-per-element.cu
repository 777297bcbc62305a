// A block of one thread for each element.
__global__ void add(const float *A, const float *B, float *C, int N)
{
    C[blockIdx.x] = A[blockIdx.x] + B[blockIdx.x];
}

extern "C" void solve(const float *A, const float *B, float *C, int N)
{
    add<<<N, 1>>>(A, B, C, N);
}
