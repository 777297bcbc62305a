// Each thread scans a chunk by itself, one thread scans the chunks' totals, and a third launch adds
// them in.
constexpr int THREADS = 128;
constexpr int CHUNK = 256;

__global__ void scan_chunks(const float *input, float *output, float *totals, int N)
{
    int chunk = blockIdx.x * THREADS + threadIdx.x;
    float sum = 0;

    if (chunk * CHUNK >= N)
        return;
    for (int i = chunk * CHUNK; i < min((chunk + 1) * CHUNK, N); i++) {
        sum += input[i];
        output[i] = sum;
    }
    totals[chunk] = sum;
}

__global__ void scan_totals(float *totals, int count)
{
    for (int i = 1; i < count; i++)
        totals[i] += totals[i - 1];
}

__global__ void add_totals(float *output, const float *totals, int N)
{
    int i = blockIdx.x * THREADS + threadIdx.x;

    if (i >= CHUNK && i < N)
        output[i] += totals[i / CHUNK - 1];
}

extern "C" void solve(const float *input, float *output, int N)
{
    int chunks = (N + CHUNK - 1) / CHUNK;
    float *totals;

    cudaMalloc(&totals, chunks * sizeof(float));
    scan_chunks<<<(chunks + THREADS - 1) / THREADS, THREADS>>>(input, output, totals, N);
    scan_totals<<<1, 1>>>(totals, chunks);
    add_totals<<<(N + THREADS - 1) / THREADS, THREADS>>>(output, totals, N);
    cudaFree(totals);
}
