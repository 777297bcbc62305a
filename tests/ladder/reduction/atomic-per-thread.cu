// Every thread adds its element to the output, so all the atomics queue for one address.
constexpr int THREADS = 256;

__global__ void sum(const float *input, float *output, int N)
{
    int i = blockIdx.x * THREADS + threadIdx.x;

    if (i < N)
        atomicAdd(output, input[i]);
}

extern "C" void solve(const float *input, float *output, int N)
{
    sum<<<(N + THREADS - 1) / THREADS, THREADS>>>(input, output, N);
}
