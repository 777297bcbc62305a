// Blocks scan their own parts; one block scans their totals; then each part gains what precedes it.
constexpr int THREADS = 1024;

__device__ float scan_warp(float value)
{
    for (int distance = 1; distance < 32; distance *= 2) {
        float earlier = __shfl_up_sync(0xffffffff, value, distance);

        if (threadIdx.x % 32 >= distance)
            value += earlier;
    }
    return value;
}

__device__ float scan_block(float value)
{
    __shared__ float of_warps[THREADS / 32];
    int warp = threadIdx.x / 32;

    value = scan_warp(value);
    if (threadIdx.x % 32 == 31)
        of_warps[warp] = value;
    __syncthreads();
    if (warp == 0)
        of_warps[threadIdx.x] = scan_warp(of_warps[threadIdx.x]);
    __syncthreads();
    return warp > 0 ? value + of_warps[warp - 1] : value;
}

__global__ void scan_parts(const float *input, float *output, float *totals, int N)
{
    int i = blockIdx.x * THREADS + threadIdx.x;
    float sum = scan_block(i < N ? input[i] : 0);

    if (i < N)
        output[i] = sum;
    if (threadIdx.x == THREADS - 1)
        totals[blockIdx.x] = sum;
}

__global__ void scan_totals(float *totals, int count)
{
    float before = 0;

    for (int start = 0; start < count; start += THREADS) {
        int i = start + threadIdx.x;
        float sum = before + scan_block(i < count ? totals[i] : 0);

        if (i < count)
            totals[i] = sum;
        __syncthreads();
        before = totals[min(start + THREADS, count) - 1];
    }
}

__global__ void add_totals(float *output, const float *totals, int N)
{
    int i = blockIdx.x * THREADS + threadIdx.x;

    if (blockIdx.x > 0 && i < N)
        output[i] += totals[blockIdx.x - 1];
}

extern "C" void solve(const float *input, float *output, int N)
{
    int blocks = (N + THREADS - 1) / THREADS;
    float *totals;

    cudaMalloc(&totals, blocks * sizeof(float));
    scan_parts<<<blocks, THREADS>>>(input, output, totals, N);
    scan_totals<<<1, THREADS>>>(totals, blocks);
    add_totals<<<blocks, THREADS>>>(output, totals, N);
    cudaFree(totals);
}
