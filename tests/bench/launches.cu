// ReLU in LAUNCHES launches. Each lasts at least WORK_CYCLES, whether its data is in L2 or not.
__global__ void relu(const float *input, float *output, int N, int first)
{
    long long start = clock64();

    for (int i = first + threadIdx.x; i < N; i += LAUNCHES * blockDim.x)
        output[i] = fmaxf(input[i], 0.0f);
    while (clock64() - start < WORK_CYCLES)
        continue;
}

extern "C" void solve(const float *input, float *output, int N)
{
    for (int launch = 0; launch < LAUNCHES; launch++)
        relu<<<1, 256>>>(input, output, N, launch * 256);
}
