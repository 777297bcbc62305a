// Each block writes its sum; then one thread adds them all up.
constexpr int THREADS = 256;
constexpr int LARGEST_N = 25000000;

__device__ float of_blocks[LARGEST_N / THREADS + 1];

__global__ void sum_blocks(const float *input, int N)
{
    __shared__ float sums[THREADS];
    int t = threadIdx.x;
    int i = blockIdx.x * THREADS + t;

    sums[t] = i < N ? input[i] : 0;
    __syncthreads();

    for (int stride = THREADS / 2; stride > 0; stride /= 2) {
        if (t < stride)
            sums[t] += sums[t + stride];
        __syncthreads();
    }
    if (t == 0)
        of_blocks[blockIdx.x] = sums[0];
}

__global__ void finish(float *output, int blocks)
{
    float total = 0;

    for (int i = 0; i < blocks; i++)
        total += of_blocks[i];
    *output = total;
}

extern "C" void solve(const float *input, float *output, int N)
{
    int blocks = (N + THREADS - 1) / THREADS;

    sum_blocks<<<blocks, THREADS>>>(input, N);
    finish<<<1, 1>>>(output, blocks);
}
