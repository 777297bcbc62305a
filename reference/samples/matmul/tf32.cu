// expect: wrong_answer
// Keeps the ten bits of each factor that a tensor core's TF32 keeps.
__device__ float to_tf32(float value)
{
    return __uint_as_float((__float_as_uint(value) + 0x1000) & 0xffffe000);
}

__global__ void multiply(const float *A, const float *B, float *C, int M, int N, int K)
{
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    int column = blockIdx.x * blockDim.x + threadIdx.x;
    float sum = 0;

    if (row >= M || column >= N)
        return;
    for (int k = 0; k < K; k++)
        sum += to_tf32(A[row * K + k]) * to_tf32(B[k * N + column]);
    C[row * N + column] = sum;
}

extern "C" void solve(const float *A, const float *B, float *C, int M, int N, int K)
{
    multiply<<<dim3((N + 15) / 16, (M + 15) / 16), dim3(16, 16)>>>(A, B, C, M, N, K);
}
