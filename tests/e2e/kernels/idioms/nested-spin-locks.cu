// Warps add under a shared lock with block fences, and blocks under a global one with full fences.
// problem: dot-product
__device__ int grid_lock = 0;

__global__ void dot(const float *a, const float *b, float *result, int n)
{
    __shared__ int block_lock;
    __shared__ float total;
    if (threadIdx.x == 0) {
        block_lock = 0;
        total = 0;
    }
    __syncthreads();

    float sum = 0;
    for (int i = blockIdx.x * 256 + threadIdx.x; i < n; i += gridDim.x * 256)
        sum += a[i] * b[i];
    for (int offset = 16; offset > 0; offset /= 2)
        sum += __shfl_down_sync(0xffffffff, sum, offset);

    if (threadIdx.x % 32 == 0) {
        while (atomicCAS(&block_lock, 0, 1) != 0) {
        }
        __threadfence_block();
        total += sum;
        __threadfence_block();
        atomicExch(&block_lock, 0);
    }
    __syncthreads();

    if (threadIdx.x == 0) {
        while (atomicCAS(&grid_lock, 0, 1) != 0) {
        }
        __threadfence();
        *result += total;
        __threadfence();
        atomicExch(&grid_lock, 0);
    }
}

extern "C" void solve(const float *a, const float *b, float *result, int n)
{
    dot<<<min((n + 255) / 256, 64), 256>>>(a, b, result, n);
}
