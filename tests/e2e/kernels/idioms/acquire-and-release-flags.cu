// A chained scan passes plain totals between blocks under acquire and release flags.
// problem: prefix-sum
#include <cuda/atomic>

using Flag = cuda::atomic_ref<int, cuda::thread_scope_device>;

// The inclusive prefix sum over a block of 256.
__device__ float block_scan(float value)
{
    __shared__ float sums[8];
    int lane = threadIdx.x % 32;
    for (int offset = 1; offset < 32; offset *= 2) {
        float left = __shfl_up_sync(0xffffffff, value, offset);
        if (lane >= offset)
            value += left;
    }
    if (lane == 31)
        sums[threadIdx.x / 32] = value;
    __syncthreads();

    for (int warp = 0; warp < threadIdx.x / 32; warp++)
        value += sums[warp];
    return value;
}

// Tiles go by ticket, so a block waits only for blocks that have started.
__global__ void scan(const float *input, float *output, float *totals, int *ready, int *tickets,
                     int n)
{
    __shared__ int ticket;
    __shared__ float carry;
    if (threadIdx.x == 0)
        ticket = Flag(*tickets).fetch_add(1, cuda::memory_order_relaxed);
    __syncthreads();

    int i = ticket * 256 + threadIdx.x;
    float value = block_scan(i < n ? input[i] : 0);

    if (threadIdx.x == 255) {
        float before = 0;
        if (ticket > 0) {
            while (!Flag(ready[ticket - 1]).load(cuda::memory_order_acquire)) {
            }
            before = totals[ticket - 1];
        }
        totals[ticket] = before + value;
        Flag(ready[ticket]).store(1, cuda::memory_order_release);
        carry = before;
    }
    __syncthreads();

    if (i < n)
        output[i] = carry + value;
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
