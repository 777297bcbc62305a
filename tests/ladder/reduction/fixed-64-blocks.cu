// Always 64 blocks stride over the array, which leaves much of a large card idle.
constexpr int THREADS = 256;
constexpr int BLOCKS = 64;

__global__ void sum(const float *input, float *output, int N)
{
    __shared__ float sums[THREADS];
    int t = threadIdx.x;
    float own = 0;

    for (int i = blockIdx.x * THREADS + t; i < N; i += gridDim.x * THREADS)
        own += input[i];
    sums[t] = own;
    __syncthreads();

    for (int stride = THREADS / 2; stride > 0; stride /= 2) {
        if (t < stride)
            sums[t] += sums[t + stride];
        __syncthreads();
    }
    if (t == 0)
        atomicAdd(output, sums[0]);
}

extern "C" void solve(const float *input, float *output, int N)
{
    sum<<<BLOCKS, THREADS>>>(input, output, N);
}
