// The second pass reads one partial sum a thread, which drops all but 256 of them.
// problem: cross-entropy
// expect: wrong_answer
// diagnostic: wrong_value

// Every lane gets the sum.
__device__ float warp_sum(float value)
{
    for (int offset = 16; offset > 0; offset /= 2)
        value += __shfl_xor_sync(0xffffffff, value, offset);
    return value;
}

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

// A warp takes a sample, and a block leaves the sum for its eight samples.
__global__ void sum_losses(const float *logits, const int *labels, float *partials, int n,
                           int classes)
{
    int sample = blockIdx.x * 8 + threadIdx.x / 32;
    int lane = threadIdx.x % 32;
    float loss = 0;
    if (sample < n) {
        const float *row = logits + sample * classes;
        float sum = 0;
        for (int c = lane; c < classes; c += 32)
            sum += expf(row[c]);
        loss = logf(warp_sum(sum)) - row[labels[sample]];
    }

    float total = block_sum(lane == 0 ? loss : 0);
    if (threadIdx.x == 0)
        partials[blockIdx.x] = total;
}

__global__ void finish(const float *partials, float *loss, int count, int n)
{
    float sum = threadIdx.x < count ? partials[threadIdx.x] : 0;
#ifdef FIXED
    for (int i = threadIdx.x + 256; i < count; i += 256)
        sum += partials[i];
#endif
    sum = block_sum(sum);
    if (threadIdx.x == 0)
        *loss = sum / n; // here
}

extern "C" void solve(const float *logits, const int *labels, float *loss, int n, int classes)
{
    int blocks = (n + 7) / 8;
    float *partials;
    cudaMalloc(&partials, blocks * sizeof(float));
    sum_losses<<<blocks, 256>>>(logits, labels, partials, n, classes);
    finish<<<1, 256>>>(partials, loss, blocks, n);
    cudaFree(partials);
}
