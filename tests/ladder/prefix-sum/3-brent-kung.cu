// Blocks sweep up and down a tree in shared memory, and their totals are scanned by recursion.
constexpr int THREADS = 256;
constexpr int PART = 2 * THREADS;

__global__ void scan_parts(const float *input, float *output, float *totals, int N)
{
    __shared__ float part[PART];
    int start = blockIdx.x * PART;

    for (int i = threadIdx.x; i < PART; i += THREADS)
        part[i] = start + i < N ? input[start + i] : 0;
    for (int stride = 1; stride < PART; stride *= 2) {
        int i = (threadIdx.x + 1) * 2 * stride - 1;

        __syncthreads();
        if (i < PART)
            part[i] += part[i - stride];
    }
    for (int stride = PART / 4; stride > 0; stride /= 2) {
        int i = (threadIdx.x + 1) * 2 * stride - 1;

        __syncthreads();
        if (i + stride < PART)
            part[i + stride] += part[i];
    }
    __syncthreads();

    for (int i = threadIdx.x; i < PART && start + i < N; i += THREADS)
        output[start + i] = part[i];
    if (threadIdx.x == 0)
        totals[blockIdx.x] = part[PART - 1];
}

__global__ void add_totals(float *output, const float *totals, int N)
{
    int i = (blockIdx.x + 1) * PART + threadIdx.x;

    if (i < N)
        output[i] += totals[blockIdx.x];
}

extern "C" void solve(const float *input, float *output, int N)
{
    int parts = (N + PART - 1) / PART;
    float *totals;

    cudaMalloc(&totals, parts * sizeof(float));
    scan_parts<<<parts, THREADS>>>(input, output, totals, N);
    if (parts > 1) {
        solve(totals, totals, parts);
        add_totals<<<parts - 1, PART>>>(output, totals, N);
    }
    cudaFree(totals);
}
