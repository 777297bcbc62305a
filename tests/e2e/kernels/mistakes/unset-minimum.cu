// The lowest bin that a thread has seen, where the block's flush begins, has no starting value.
// problem: histogram
// expect: runtime_error
// diagnostic: uninitialized
__global__ void count(const int *input, int *histogram, int n, int bins)
{
    __shared__ int counts[1024];
    __shared__ int first_used;
    for (int bin = threadIdx.x; bin < bins; bin += 256)
        counts[bin] = 0;
    if (threadIdx.x == 0)
        first_used = bins;
    __syncthreads();

    int lowest;
#ifdef FIXED
    lowest = bins;
#endif
    for (int i = blockIdx.x * 256 + threadIdx.x; i < n; i += gridDim.x * 256) {
        atomicAdd(&counts[input[i]], 1);
        lowest = min(lowest, input[i]); // here
    }
    atomicMin(&first_used, lowest); // here
    __syncthreads();

    for (int bin = first_used + threadIdx.x; bin < bins; bin += 256)
        atomicAdd(&histogram[bin], counts[bin]);
}

extern "C" void solve(const int *input, int *histogram, int n, int bins)
{
    int blocks = min((n + 255) / 256, 512);
    count<<<blocks, 256>>>(input, histogram, n, bins);
}
