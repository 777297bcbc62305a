// Only one lane sets the value that a shuffle broadcasts, and a sum's upper lanes carry unset ones.
// problem: reduction
__global__ void sum_all(const float *input, float *output, int *tickets, int n)
{
    __shared__ float sums[32];
    int lane = threadIdx.x % 32;
    float sum = 0;
    for (;;) {
        int base;
        if (lane == 0)
            base = atomicAdd(tickets, 256);
        base = __shfl_sync(0xffffffff, base, 0);
        if (base >= n)
            break;
        for (int i = base + lane; i < min(base + 256, n); i += 32)
            sum += input[i];
    }

    for (int offset = 16; offset > 0; offset /= 2)
        sum += __shfl_down_sync(0xffffffff, sum, offset);
    if (lane == 0)
        sums[threadIdx.x / 32] = sum;
    __syncthreads();
    if (threadIdx.x >= 32)
        return;

    // Lane 0's result depends on the first eight lanes alone.
    float total;
    if (lane < 8)
        total = sums[lane];
    for (int offset = 4; offset > 0; offset /= 2)
        total += __shfl_down_sync(0xffffffff, total, offset);
    if (lane == 0)
        atomicAdd(output, total);
}

extern "C" void solve(const float *input, float *output, int n)
{
    int *tickets;
    cudaMalloc(&tickets, sizeof(int));
    cudaMemset(tickets, 0, sizeof(int));
    sum_all<<<min((n + 2047) / 2048, 128), 256>>>(input, output, tickets, n);
    cudaFree(tickets);
}
