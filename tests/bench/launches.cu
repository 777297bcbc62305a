// ReLU in LAUNCHES launches, each of which first waits for WORK_CYCLES.
__global__ void relu(const float *input, float *output, int N, int first)
{
    for (long long start = clock64(); clock64() - start < WORK_CYCLES;)
        continue;
    for (int i = first + threadIdx.x; i < N; i += LAUNCHES * blockDim.x)
        output[i] = fmaxf(input[i], 0.0f);
}

extern "C" void solve(const float *input, float *output, int N)
{
    for (int launch = 0; launch < LAUNCHES; launch++)
        relu<<<1, 256>>>(input, output, N, launch * 256);
}
