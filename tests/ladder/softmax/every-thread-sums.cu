// Every thread finds the maximum and the sum for itself, and writes one element.
__global__ void softmax(const float *input, float *output, int N)
{
    int own = blockIdx.x * blockDim.x + threadIdx.x;
    float maximum = -INFINITY;
    float sum = 0;

    for (int i = 0; i < N; i++)
        maximum = fmaxf(maximum, input[i]);
    for (int i = 0; i < N; i++)
        sum += expf(input[i] - maximum);
    if (own < N)
        output[own] = expf(input[own] - maximum) / sum;
}

extern "C" void solve(const float *input, float *output, int N)
{
    softmax<<<(N + 255) / 256, 256>>>(input, output, N);
}
