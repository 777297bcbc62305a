// expect: accepted
// Scans each block, then the blocks' totals in the same way, and adds those back.
__global__ void scan_blocks(const float *input, float *output, float *totals, int N)
{
    __shared__ float sums[256];
    int i = blockIdx.x * blockDim.x + threadIdx.x;

    sums[threadIdx.x] = i < N ? input[i] : 0;
    for (int distance = 1; distance < 256; distance *= 2) {
        __syncthreads();
        float earlier = threadIdx.x >= distance ? sums[threadIdx.x - distance] : 0;
        __syncthreads();
        sums[threadIdx.x] += earlier;
    }
    if (i < N)
        output[i] = sums[threadIdx.x];
    if (threadIdx.x == 255)
        totals[blockIdx.x] = sums[255];
}

__global__ void add_totals(float *output, const float *totals, int N)
{
    int i = (blockIdx.x + 1) * blockDim.x + threadIdx.x;

    if (i < N)
        output[i] += totals[blockIdx.x];
}

extern "C" void solve(const float *input, float *output, int N)
{
    int blocks = (N + 255) / 256;
    float *totals;

    cudaMalloc(&totals, blocks * sizeof(float));
    scan_blocks<<<blocks, 256>>>(input, output, totals, N);
    if (blocks > 1) {
        solve(totals, totals, blocks);
        add_totals<<<blocks - 1, 256>>>(output, totals, N);
    }
    cudaFree(totals);
}
