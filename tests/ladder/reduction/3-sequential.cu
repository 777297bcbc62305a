// The upper half is added to the lower, so neighbours read neighbours and no banks conflict.
constexpr int THREADS = 256;

__global__ void sum(const float *input, float *output, int N)
{
    __shared__ float sums[THREADS];
    int t = threadIdx.x;
    int i = blockIdx.x * THREADS + t;

    sums[t] = i < N ? input[i] : 0;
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
    sum<<<(N + THREADS - 1) / THREADS, THREADS>>>(input, output, N);
}
