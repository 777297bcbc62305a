// expect: wrong_answer
// Divides infinity by infinity when an input is large.
__global__ void kernel(const float *input, float *output, int N)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;

    if (i < N)
        output[i] = expf(input[i]) / (1.0f + expf(input[i]));
}

extern "C" void solve(const float *input, float *output, int N)
{
    kernel<<<(N + 255) / 256, 256>>>(input, output, N);
}
