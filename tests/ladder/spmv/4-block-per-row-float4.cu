// A block shares a row, and reads it sixteen bytes a thread when the rows are aligned for that.
constexpr int THREADS = 256;

__device__ float warp_sum(float value)
{
    for (int mask = 16; mask > 0; mask /= 2)
        value += __shfl_xor_sync(0xffffffff, value, mask);
    return value;
}

__global__ void multiply(const float *__restrict__ A, const float *__restrict__ x,
                         float *__restrict__ y, int N)
{
    __shared__ float of_warps[THREADS / 32];
    const float *row = A + (size_t)blockIdx.x * N;
    float sum = 0;

    if (N % 4 == 0) {
#pragma unroll 4
        for (int i = threadIdx.x; i < N / 4; i += THREADS) {
            float4 a = reinterpret_cast<const float4 *>(row)[i];
            float4 b = reinterpret_cast<const float4 *>(x)[i];

            sum += a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
        }
    } else {
        for (int i = threadIdx.x; i < N; i += THREADS)
            sum += row[i] * x[i];
    }

    sum = warp_sum(sum);
    if (threadIdx.x % 32 == 0)
        of_warps[threadIdx.x / 32] = sum;
    __syncthreads();
    if (threadIdx.x < 32) {
        sum = warp_sum(threadIdx.x < THREADS / 32 ? of_warps[threadIdx.x] : 0);
        if (threadIdx.x == 0)
            y[blockIdx.x] = sum;
    }
}

extern "C" void solve(const float *A, const float *x, float *y, int M, int N, int nnz)
{
    multiply<<<M, THREADS>>>(A, x, y, N);
}
