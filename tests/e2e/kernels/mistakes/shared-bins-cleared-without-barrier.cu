// Warps start counting into the shared bins while others are still clearing them.
// problem: histogram
// expect: wrong_answer
// diagnostic: race
__global__ void count(const int *input, int *histogram, int n, int bins)
{
    __shared__ int counts[1024];
    for (int bin = threadIdx.x; bin < bins; bin += 256)
        counts[bin] = 0; // here
#ifdef FIXED
    __syncthreads();
#endif

    for (int i = blockIdx.x * 256 + threadIdx.x; i < n; i += gridDim.x * 256)
        atomicAdd(&counts[input[i]], 1); // here
    __syncthreads();

    for (int bin = threadIdx.x; bin < bins; bin += 256)
        atomicAdd(&histogram[bin], counts[bin]);
}

extern "C" void solve(const int *input, int *histogram, int n, int bins)
{
    int blocks = min((n + 255) / 256, 512);
    count<<<blocks, 256>>>(input, histogram, n, bins);
}
