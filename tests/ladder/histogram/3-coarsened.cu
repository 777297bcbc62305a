// Fewer blocks stride over the input, so there are far fewer private copies to clear and merge.
constexpr int THREADS = 1024;
constexpr int MOST_BINS = 1024;
constexpr int MOST_BLOCKS = 1024;

__global__ void count(const int *input, int *histogram, int N, int num_bins)
{
    __shared__ int bins[MOST_BINS];
    int first = blockIdx.x * THREADS + threadIdx.x;

    for (int bin = threadIdx.x; bin < num_bins; bin += THREADS)
        bins[bin] = 0;
    __syncthreads();

    for (int i = first; i < N; i += gridDim.x * THREADS)
        atomicAdd(&bins[input[i]], 1);
    __syncthreads();

    for (int bin = threadIdx.x; bin < num_bins; bin += THREADS)
        if (bins[bin] > 0)
            atomicAdd(&histogram[bin], bins[bin]);
}

extern "C" void solve(const int *input, int *histogram, int N, int num_bins)
{
    int blocks = min((N + THREADS - 1) / THREADS, MOST_BLOCKS);

    count<<<blocks, THREADS>>>(input, histogram, N, num_bins);
}
