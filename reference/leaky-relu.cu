// In double precision, rounded to float once.
__global__ void leak(const float *input, float *output, int count)
{
    long index = (long)blockIdx.x * blockDim.x + threadIdx.x;

    if (index >= count)
        return;

    double x = input[index];
    output[index] = x > 0 ? x : 0.01 * x;
}

extern "C" void solve(const float *input, float *output, int N)
{
    leak<<<(N - 1) / 256 + 1, 256>>>(input, output, N);
}
