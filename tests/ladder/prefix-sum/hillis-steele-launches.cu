// Each launch passes over the whole array and adds the element that lies twice as far back.
constexpr int THREADS = 256;

__global__ void add_earlier(const float *from, float *to, int N, int distance)
{
    int i = blockIdx.x * THREADS + threadIdx.x;

    if (i < N)
        to[i] = from[i] + (i >= distance ? from[i - distance] : 0);
}

extern "C" void solve(const float *input, float *output, int N)
{
    const float *from = input;
    float *scratch;
    int steps = 1;

    while (1 << steps < N)
        steps++;
    cudaMalloc(&scratch, N * sizeof(float));
    for (int step = 0; step < steps; step++) {
        float *to = (steps - step) % 2 == 1 ? output : scratch;

        add_earlier<<<(N + THREADS - 1) / THREADS, THREADS>>>(from, to, N, 1 << step);
        from = to;
    }
    cudaFree(scratch);
}
