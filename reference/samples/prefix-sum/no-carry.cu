// expect: wrong_answer
// Each block starts again from zero, without the sum of the blocks before it.
__global__ void kernel(const float *input, float *output, int N)
{
    int first = blockIdx.x * blockDim.x;
    int i = first + threadIdx.x;
    float sum = 0;

    if (i >= N)
        return;
    for (int j = first; j <= i; j++)
        sum += input[j];
    output[i] = sum;
}

extern "C" void solve(const float *input, float *output, int N)
{
    kernel<<<(N + 255) / 256, 256>>>(input, output, N);
}
