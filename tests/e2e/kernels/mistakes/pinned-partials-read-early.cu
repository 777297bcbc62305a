// The host adds up pinned partial sums without waiting for the asynchronous copy of them.
// problem: dot-product
// expect: wrong_answer
// diagnostic: race

// Every thread of a block of 256 gets the sum.
__device__ float block_sum(float value)
{
    __shared__ float sums[8];
    for (int offset = 16; offset > 0; offset /= 2)
        value += __shfl_xor_sync(0xffffffff, value, offset);
    if (threadIdx.x % 32 == 0)
        sums[threadIdx.x / 32] = value;
    __syncthreads();

    float total = 0;
    for (int warp = 0; warp < 8; warp++)
        total += sums[warp];
    __syncthreads();
    return total;
}

__global__ void dot(const float *a, const float *b, float *partials, int n)
{
    float sum = 0;
    for (int i = blockIdx.x * 256 + threadIdx.x; i < n; i += gridDim.x * 256)
        sum += a[i] * b[i];
    sum = block_sum(sum);
    if (threadIdx.x == 0)
        partials[blockIdx.x] = sum;
}

extern "C" void solve(const float *a, const float *b, float *result, int n)
{
    int blocks = min((n + 255) / 256, 512);
    size_t bytes = blocks * sizeof(float);
    float *partials, *pinned;
    cudaMalloc(&partials, bytes);
    cudaMallocHost(&pinned, bytes);

    dot<<<blocks, 256>>>(a, b, partials, n);
    cudaMemcpyAsync(pinned, partials, bytes, cudaMemcpyDeviceToHost); // here
#ifdef FIXED
    cudaStreamSynchronize(0);
#endif

    float total = 0;
    for (int block = 0; block < blocks; block++)
        total += pinned[block]; // here
    cudaMemcpy(result, &total, sizeof(float), cudaMemcpyHostToDevice);
    cudaFreeHost(pinned);
    cudaFree(partials);
}
