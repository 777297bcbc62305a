// Each thread adds two elements as it loads them, which halves the blocks.
constexpr int THREADS = 256;

__global__ void sum(const float *input, float *output, int N)
{
    __shared__ float sums[THREADS];
    int t = threadIdx.x;
    int i = blockIdx.x * 2 * THREADS + t;

    sums[t] = (i < N ? input[i] : 0) + (i + THREADS < N ? input[i + THREADS] : 0);
    __syncthreads();

    for (int stride = blockDim.x / 2; stride > 0; stride /= 2) {
        if (t < stride)
            sums[t] += sums[t + stride];
        __syncthreads();
    }
    if (t == 0)
        atomicAdd(output, sums[0]);
}

extern "C" void solve(const float *input, float *output, int N)
{
    sum<<<(N + 2 * THREADS - 1) / (2 * THREADS), THREADS>>>(input, output, N);
}
