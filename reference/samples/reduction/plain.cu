// expect: accepted
// Each block sums its elements as a tree, and adds the result to the output.
__global__ void kernel(const float *input, float *output, int N)
{
    __shared__ float sums[256];
    int i = blockIdx.x * blockDim.x + threadIdx.x;

    sums[threadIdx.x] = i < N ? input[i] : 0;
    for (int half = 128; half > 0; half /= 2) {
        __syncthreads();
        if (threadIdx.x < half)
            sums[threadIdx.x] += sums[threadIdx.x + half];
    }
    if (threadIdx.x == 0)
        atomicAdd(output, sums[0]);
}

extern "C" void solve(const float *input, float *output, int N)
{
    kernel<<<(N + 255) / 256, 256>>>(input, output, N);
}
