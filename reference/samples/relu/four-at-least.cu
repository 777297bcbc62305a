// expect: wrong_answer
// Handles a ragged end, but launches nothing for fewer than four elements.
__global__ void relu(const float *input, float *output, int N)
{
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < N; i += gridDim.x * blockDim.x)
        output[i] = fmaxf(input[i], 0.0f);
}

extern "C" void solve(const float *input, float *output, int N)
{
    if (N / 4 > 0)
        relu<<<(N / 4 + 255) / 256, 256>>>(input, output, N);
}
