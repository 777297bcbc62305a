// After a barrier, one thread's fence publishes the bins that its whole block stored.
// problem: histogram
__device__ unsigned finished = 0;

__global__ void count(const int *input, int *rows, int *histogram, int n, int bins)
{
    __shared__ int counts[1024];
    for (int bin = threadIdx.x; bin < bins; bin += 256)
        counts[bin] = 0;
    __syncthreads();
    for (int i = blockIdx.x * 256 + threadIdx.x; i < n; i += gridDim.x * 256)
        atomicAdd_block(&counts[input[i]], 1);
    __syncthreads();
    for (int bin = threadIdx.x; bin < bins; bin += 256)
        rows[blockIdx.x * bins + bin] = counts[bin];
    __syncthreads();

    bool last = false;
    if (threadIdx.x == 0) {
        __threadfence();
        last = atomicInc(&finished, gridDim.x - 1) == gridDim.x - 1;
        __threadfence();
    }
    if (!__syncthreads_or(last))
        return;

    for (int bin = threadIdx.x; bin < bins; bin += 256) {
        int total = 0;
        for (int block = 0; block < gridDim.x; block++)
            total += rows[block * bins + bin];
        histogram[bin] = total;
    }
}

extern "C" void solve(const int *input, int *histogram, int n, int bins)
{
    int blocks = min((n + 255) / 256, 64);
    int *rows;
    cudaMalloc(&rows, blocks * bins * sizeof(int));
    count<<<blocks, 256>>>(input, rows, histogram, n, bins);
    cudaFree(rows);
}
