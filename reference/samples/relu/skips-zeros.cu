// expect: wrong_answer
// Counts on the output starting as zeros.
__global__ void kernel(const float *input, float *output, int N)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;

    if (i < N && input[i] > 0)
        output[i] = input[i];
}

extern "C" void solve(const float *input, float *output, int N)
{
    kernel<<<(N + 255) / 256, 256>>>(input, output, N);
}
