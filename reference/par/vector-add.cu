// Sixteen bytes a thread keep enough loads in flight to fill the memory bus.
constexpr int THREADS = 1024;

__global__ void add(const float *__restrict__ A, const float *__restrict__ B, float *__restrict__ C,
                    unsigned N)
{
    unsigned first = 4 * (blockIdx.x * THREADS + threadIdx.x);

    if (first + 4 <= N) {
        float4 a = *(const float4 *)&A[first];
        float4 b = *(const float4 *)&B[first];

        *(float4 *)&C[first] = {a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w};
    } else {
        for (unsigned i = first; i < N; i++)
            C[i] = A[i] + B[i];
    }
}

extern "C" void solve(const float *A, const float *B, float *C, int N)
{
    add<<<(N - 1) / (4 * THREADS) + 1, THREADS>>>(A, B, C, N);
}
