__global__ void rectify(const float *input, float *output, int count)
{
    long index = (long)blockIdx.x * blockDim.x + threadIdx.x;

    if (index < count)
        output[index] = input[index] > 0 ? input[index] : 0;
}

extern "C" void solve(const float *input, float *output, int N)
{
    rectify<<<(N - 1) / 256 + 1, 256>>>(input, output, N);
}
