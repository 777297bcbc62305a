// Each block counts in shared memory first. Bins past those, at sizes that the problem does not
// use, are counted in the output itself.
constexpr int SHARED_BINS = 1024;

__global__ void count_values(const int *input, int *histogram, int count)
{
    __shared__ int counts[SHARED_BINS];

    for (int bin = threadIdx.x; bin < SHARED_BINS; bin += blockDim.x)
        counts[bin] = 0;
    __syncthreads();

    for (long i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x) {
        int bin = input[i];

        if (bin < SHARED_BINS)
            atomicAdd(&counts[bin], 1);
        else
            atomicAdd(&histogram[bin], 1);
    }
    __syncthreads();

    for (int bin = threadIdx.x; bin < SHARED_BINS; bin += blockDim.x)
        if (counts[bin] > 0)
            atomicAdd(&histogram[bin], counts[bin]);
}

extern "C" void solve(const int *input, int *histogram, int N, int num_bins)
{
    count_values<<<min(N / 4096 + 1, 1024), 256>>>(input, histogram, N);
}
