// In double precision, rounded to float once.
__global__ void squash(const float *input, float *output, int count)
{
    long index = (long)blockIdx.x * blockDim.x + threadIdx.x;

    if (index >= count)
        return;

    double x = input[index];
    output[index] = 1 / (1 + exp(-x));
}

extern "C" void solve(const float *input, float *output, int N)
{
    squash<<<(N - 1) / 256 + 1, 256>>>(input, output, N);
}
