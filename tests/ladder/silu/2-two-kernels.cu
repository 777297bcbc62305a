// One kernel writes the sigmoids, and a second multiplies them by the inputs.
constexpr int THREADS = 1024;

__global__ void sigmoid(const float *input, float *output, int N)
{
    int i = blockIdx.x * THREADS + threadIdx.x;

    if (i < N)
        output[i] = 1 / (1 + expf(-input[i]));
}

__global__ void multiply(const float *input, float *output, int N)
{
    int i = blockIdx.x * THREADS + threadIdx.x;

    if (i < N)
        output[i] *= input[i];
}

extern "C" void solve(const float *input, float *output, int N)
{
    int blocks = (N + THREADS - 1) / THREADS;

    sigmoid<<<blocks, THREADS>>>(input, output, N);
    multiply<<<blocks, THREADS>>>(input, output, N);
}
