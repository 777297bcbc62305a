// expect: wrong_answer
// Overflows on large inputs.
__global__ void kernel(const float *input, float *output, int N)
{
    float sum = 0;

    for (int i = 0; i < N; i++)
        sum += expf(input[i]);
    for (int i = 0; i < N; i++)
        output[i] = expf(input[i]) / sum;
}

extern "C" void solve(const float *input, float *output, int N)
{
    kernel<<<(N + 255) / 256, 256>>>(input, output, N);
}
