// A tree in shared memory. The threads that add are spread out, so every warp diverges.
constexpr int THREADS = 256;

__global__ void sum(const float *input, float *output, int N)
{
    __shared__ float sums[THREADS];
    int t = threadIdx.x;
    int i = blockIdx.x * THREADS + t;

    sums[t] = i < N ? input[i] : 0;
    __syncthreads();

    for (int stride = 1; stride < blockDim.x; stride *= 2) {
        if (t % (2 * stride) == 0)
            sums[t] += sums[t + stride];
        __syncthreads();
    }
    if (t == 0)
        atomicAdd(output, sums[0]);
}

extern "C" void solve(const float *input, float *output, int N)
{
    sum<<<(N + THREADS - 1) / THREADS, THREADS>>>(input, output, N);
}
