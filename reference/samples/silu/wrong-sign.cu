// expect: wrong_answer
// Loses the minus sign in the exponent.
__global__ void kernel(const float *input, float *output, int N)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;

    if (i < N)
        output[i] = __fdividef(input[i], 1.0f + __expf(input[i]));
}

extern "C" void solve(const float *input, float *output, int N)
{
    kernel<<<(N + 255) / 256, 256>>>(input, output, N);
}
