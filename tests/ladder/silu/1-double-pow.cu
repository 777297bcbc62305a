// The constants are doubles and the exponential is a call to pow, so the arithmetic sets the pace.
constexpr int THREADS = 256;

__global__ void silu(const float *input, float *output, int N)
{
    int i = blockIdx.x * THREADS + threadIdx.x;

    if (i < N)
        output[i] = input[i] / (1.0 + pow(2.718281828459045, -1.0 * input[i]));
}

extern "C" void solve(const float *input, float *output, int N)
{
    silu<<<(N + THREADS - 1) / THREADS, THREADS>>>(input, output, N);
}
