// One block strides over the vector.
__global__ void add(const float *A, const float *B, float *C, int N)
{
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < N; i += gridDim.x * blockDim.x)
        C[i] = A[i] + B[i];
}

extern "C" void solve(const float *A, const float *B, float *C, int N)
{
    add<<<1, 1024>>>(A, B, C, N);
}
