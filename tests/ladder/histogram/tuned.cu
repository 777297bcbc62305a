// Loads of four integers, and just enough blocks to fill the card.
constexpr int THREADS = 1024;
constexpr int MOST_BINS = 1024;

__global__ void count(const int *__restrict__ input, int *histogram, int N, int num_bins)
{
    __shared__ int bins[MOST_BINS];
    int first = blockIdx.x * THREADS + threadIdx.x;

    for (int bin = threadIdx.x; bin < num_bins; bin += THREADS)
        bins[bin] = 0;
    __syncthreads();

    for (int i = first; i < N / 4; i += gridDim.x * THREADS) {
        int4 four = ((const int4 *)input)[i];

        atomicAdd(&bins[four.x], 1);
        atomicAdd(&bins[four.y], 1);
        atomicAdd(&bins[four.z], 1);
        atomicAdd(&bins[four.w], 1);
    }
    if (first < N % 4)
        atomicAdd(&bins[input[N - 1 - first]], 1);
    __syncthreads();

    for (int bin = threadIdx.x; bin < num_bins; bin += THREADS)
        if (bins[bin] > 0)
            atomicAdd(&histogram[bin], bins[bin]);
}

static int count_resident_blocks()
{
    int multiprocessors;
    int threads;

    cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0);
    cudaDeviceGetAttribute(&threads, cudaDevAttrMaxThreadsPerMultiProcessor, 0);
    return multiprocessors * (threads / THREADS);
}

extern "C" void solve(const int *input, int *histogram, int N, int num_bins)
{
    int blocks = min((N + 4 * THREADS - 1) / (4 * THREADS), count_resident_blocks());

    count<<<blocks, THREADS>>>(input, histogram, N, num_bins);
}
