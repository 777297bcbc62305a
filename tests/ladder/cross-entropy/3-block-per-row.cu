// A block of 1,024 threads has a logit each, and adds their exponentials by a tree in shared
// memory.
constexpr int THREADS = 1024;

__global__ void add_losses(const float *logits, const int *labels, float *loss, int N, int C)
{
    __shared__ float sums[THREADS];
    const float *row = logits + (size_t)blockIdx.x * C;

    sums[threadIdx.x] = threadIdx.x < C ? expf(row[threadIdx.x]) : 0;
    __syncthreads();
    for (int half = blockDim.x / 2; half > 0; half /= 2) {
        if (threadIdx.x < half)
            sums[threadIdx.x] += sums[threadIdx.x + half];
        __syncthreads();
    }
    if (threadIdx.x == 0)
        atomicAdd(loss, (logf(sums[0]) - row[labels[blockIdx.x]]) / N);
}

extern "C" void solve(const float *logits, const int *true_labels, float *loss, int N, int C)
{
    add_losses<<<N, THREADS>>>(logits, true_labels, loss, N, C);
}
