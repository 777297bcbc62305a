// Sixteen bytes a thread keep enough loads in flight to fill the memory bus.
constexpr int THREADS = 256;

__global__ void relu(const float *__restrict__ input, float *__restrict__ output, unsigned N)
{
    unsigned first = 4 * (blockIdx.x * THREADS + threadIdx.x);

    if (first + 4 <= N) {
        float4 four = *(const float4 *)&input[first];

        *(float4 *)&output[first] = {fmaxf(four.x, 0), fmaxf(four.y, 0), fmaxf(four.z, 0),
                                     fmaxf(four.w, 0)};
    } else {
        for (unsigned i = first; i < N; i++)
            output[i] = fmaxf(input[i], 0);
    }
}

extern "C" void solve(const float *input, float *output, int N)
{
    relu<<<(N - 1) / (4 * THREADS) + 1, THREADS>>>(input, output, N);
}
