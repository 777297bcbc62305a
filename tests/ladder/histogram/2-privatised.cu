// Each block counts in shared memory, one element a thread, and then adds its bins to the output.
constexpr int THREADS = 1024;
constexpr int MOST_BINS = 1024;

__global__ void count(const int *input, int *histogram, int N, int num_bins)
{
    __shared__ int bins[MOST_BINS];
    int first = blockIdx.x * THREADS + threadIdx.x;

    for (int bin = threadIdx.x; bin < num_bins; bin += THREADS)
        bins[bin] = 0;
    __syncthreads();

    if (first < N)
        atomicAdd(&bins[input[first]], 1);
    __syncthreads();

    for (int bin = threadIdx.x; bin < num_bins; bin += THREADS)
        if (bins[bin] > 0)
            atomicAdd(&histogram[bin], bins[bin]);
}

extern "C" void solve(const int *input, int *histogram, int N, int num_bins)
{
    count<<<(N + THREADS - 1) / THREADS, THREADS>>>(input, histogram, N, num_bins);
}
