__global__ void twice(const float *input, float *output, int count)
{
    int index = blockIdx.x * blockDim.x + threadIdx.x;

    if (index < count)
        output[index] = 2 * input[index];
}

extern "C" void solve(const float *input, float *output, int N)
{
    twice<<<(N + 255) / 256, 256>>>(input, output, N);
}
