// Each thread loads four values before it uses any, with streaming accesses and fast arithmetic.
constexpr int THREADS = 128;
constexpr int EACH = 4;

__global__ void silu(const float *__restrict__ input, float *__restrict__ output, int N)
{
    int first = blockIdx.x * THREADS * EACH + threadIdx.x;
    float x[EACH];

    for (int j = 0; j < EACH; j++)
        x[j] = first + j * THREADS < N ? __ldcs(&input[first + j * THREADS]) : 0;
    for (int j = 0; j < EACH; j++)
        if (first + j * THREADS < N)
            __stcs(&output[first + j * THREADS], __fdividef(x[j], 1 + __expf(-x[j])));
}

extern "C" void solve(const float *input, float *output, int N)
{
    silu<<<(N + THREADS * EACH - 1) / (THREADS * EACH), THREADS>>>(input, output, N);
}
