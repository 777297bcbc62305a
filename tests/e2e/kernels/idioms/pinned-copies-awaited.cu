// The host reads each half of a pinned buffer after its own wait, while the other may be in flight.
// problem: dot-product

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

__global__ void dot(const float *a, const float *b, float *partials, int begin, int end)
{
    float sum = 0;
    for (int i = begin + blockIdx.x * 256 + threadIdx.x; i < end; i += gridDim.x * 256)
        sum += a[i] * b[i];
    sum = block_sum(sum);
    if (threadIdx.x == 0)
        partials[blockIdx.x] = sum;
}

extern "C" void solve(const float *a, const float *b, float *result, int n)
{
    int blocks = min(n / 512 + 1, 64);
    size_t bytes = blocks * sizeof(float);
    float *partials, *pinned;
    cudaMalloc(&partials, bytes);
    cudaMallocHost(&pinned, 2 * bytes);
    cudaStream_t stream;
    cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
    cudaEvent_t copied;
    cudaEventCreate(&copied);

    dot<<<blocks, 256, 0, stream>>>(a, b, partials, 0, n / 2);
    cudaMemcpyAsync(pinned, partials, bytes, cudaMemcpyDeviceToHost, stream);
    cudaEventRecord(copied, stream);
    dot<<<blocks, 256, 0, stream>>>(a, b, partials, n / 2, n);
    cudaMemcpyAsync(pinned + blocks, partials, bytes, cudaMemcpyDeviceToHost, stream);

    cudaEventSynchronize(copied);
    for (int i = 1; i < blocks; i++)
        pinned[0] += pinned[i];
    // A query that succeeds is as good as a wait.
    if (cudaStreamQuery(stream) != cudaSuccess)
        cudaStreamSynchronize(stream);
    for (int i = blocks; i < 2 * blocks; i++)
        pinned[0] += pinned[i];

    cudaMemcpyAsync(result, pinned, sizeof(float), cudaMemcpyHostToDevice, stream);
    cudaStreamSynchronize(stream);
    cudaEventDestroy(copied);
    cudaStreamDestroy(stream);
    cudaFreeHost(pinned);
    cudaFree(partials);
}
