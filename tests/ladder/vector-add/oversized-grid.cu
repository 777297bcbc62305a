// Four elements for each thread, but a thread for each element, so most blocks find nothing to do.
__global__ void add(const float *A, const float *B, float *C, int N)
{
    int i = 4 * (blockIdx.x * blockDim.x + threadIdx.x);

    if (i + 4 <= N) {
        float4 a = *(const float4 *)(A + i);
        float4 b = *(const float4 *)(B + i);

        *(float4 *)(C + i) = make_float4(a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w);
    } else {
        for (; i < N; i++)
            C[i] = A[i] + B[i];
    }
}

extern "C" void solve(const float *A, const float *B, float *C, int N)
{
    add<<<(N + 255) / 256, 256>>>(A, B, C, N);
}
