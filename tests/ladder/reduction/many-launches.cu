// A launch for each halving of the array, through global memory; most of the launches are tiny.
constexpr int THREADS = 256;

__global__ void halve(const float *from, float *to, int count)
{
    int half = (count + 1) / 2;
    int i = blockIdx.x * THREADS + threadIdx.x;

    if (i < half)
        to[i] = from[i] + (i + half < count ? from[i + half] : 0);
}

extern "C" void solve(const float *input, float *output, int N)
{
    const float *from = input;
    float *scratch;

    cudaMalloc(&scratch, (N + 1) / 2 * sizeof(float));
    do {
        int half = (N + 1) / 2;

        halve<<<(half + THREADS - 1) / THREADS, THREADS>>>(from, half == 1 ? output : scratch, N);
        from = scratch;
        N = half;
    } while (N > 1);
    cudaFree(scratch);
}
