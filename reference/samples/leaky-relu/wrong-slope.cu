// expect: wrong_answer
// Leaks a tenth of a negative input, not a hundredth.
__global__ void kernel(const float *input, float *output, int N)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;

    if (i < N)
        output[i] = fmaxf(input[i], 0.1f * input[i]);
}

extern "C" void solve(const float *input, float *output, int N)
{
    kernel<<<(N + 255) / 256, 256>>>(input, output, N);
}
