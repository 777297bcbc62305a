// expect: accepted
// Each warp sums its products with shuffles, and adds the sum to the result.
__global__ void kernel(const float *A, const float *B, float *result, int N)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float sum = i < N ? A[i] * B[i] : 0;

    for (int offset = 16; offset > 0; offset /= 2)
        sum += __shfl_down_sync(0xffffffff, sum, offset);
    if (threadIdx.x % 32 == 0)
        atomicAdd(result, sum);
}

extern "C" void solve(const float *A, const float *B, float *result, int N)
{
    kernel<<<(N + 255) / 256, 256>>>(A, B, result, N);
}
