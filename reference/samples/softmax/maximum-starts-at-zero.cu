// expect: wrong_answer
// Divides zero by zero when every input is far below zero.
__global__ void kernel(const float *input, float *output, int N)
{
    float maximum = 0;
    float sum = 0;

    for (int i = 0; i < N; i++)
        maximum = fmaxf(maximum, input[i]);
    for (int i = 0; i < N; i++)
        sum += expf(input[i] - maximum);
    for (int i = 0; i < N; i++)
        output[i] = expf(input[i] - maximum) / sum;
}

extern "C" void solve(const float *input, float *output, int N)
{
    kernel<<<(N + 255) / 256, 256>>>(input, output, N);
}
