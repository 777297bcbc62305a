// A block of a chained scan raises its flag with no fence after storing its running total.
// problem: prefix-sum
// expect: wrong_answer
// diagnostic: race

// Replaces 256 shared values with their inclusive prefix sums.
__device__ void scan_tile(float *tile)
{
    int t = threadIdx.x;
    __syncthreads();
    for (int offset = 1; offset < 256; offset *= 2) {
        float left = t >= offset ? tile[t - offset] : 0;
        __syncthreads();
        tile[t] += left;
        __syncthreads();
    }
}

__global__ void scan(const float *input, float *output, float *totals, int *ready, int *tickets,
                     int n)
{
    __shared__ float tile[256];
    __shared__ float carry;
    __shared__ int ticket;
    if (threadIdx.x == 0)
        ticket = atomicAdd(tickets, 1);
    __syncthreads();

    int i = ticket * 256 + threadIdx.x;
    tile[threadIdx.x] = i < n ? input[i] : 0;
    scan_tile(tile);

    if (threadIdx.x == 0) {
        float before = 0;
        if (ticket > 0) {
            while (atomicAdd(&ready[ticket - 1], 0) == 0) {
            }
            __threadfence();
            before = totals[ticket - 1]; // here
        }
        totals[ticket] = before + tile[255]; // here
#ifdef FIXED
        __threadfence();
#endif
        atomicExch(&ready[ticket], 1);
        carry = before;
    }
    __syncthreads();

    if (i < n)
        output[i] = carry + tile[threadIdx.x];
}

extern "C" void solve(const float *input, float *output, int n)
{
    int blocks = (n + 255) / 256;
    float *totals;
    int *ready;
    cudaMalloc(&totals, blocks * sizeof(float));
    cudaMalloc(&ready, (blocks + 1) * sizeof(int));
    cudaMemset(ready, 0, (blocks + 1) * sizeof(int));
    scan<<<blocks, 256>>>(input, output, totals, ready, ready + blocks, n);
    cudaFree(totals);
    cudaFree(ready);
}
