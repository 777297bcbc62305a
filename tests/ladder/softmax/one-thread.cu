// One thread does it all.
__global__ void softmax(const float *input, float *output, int N)
{
    float maximum = -INFINITY;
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
    softmax<<<1, 1>>>(input, output, N);
}
