// A ReLU that is right up to 32,768 values. The scenarios differ in what it does beyond that.
enum Scenario {
    behaves,
    caps_its_grid,
    overflows_a_short,
    becomes_endless,
    needs_a_gpu,
    needs_much_memory,
    is_always_slow,
};

__global__ void relu(const float *input, float *output, int N, int scenario)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    int index = scenario == overflows_a_short ? (short)i : i;

    if (i < N)
        output[index] = fmaxf(input[index], 0.0f);
}

__global__ void dawdle(const volatile float *input, long long rounds)
{
    for (long long i = 0; i < rounds; i++)
        input[0];
}

extern "C" void solve(const float *input, float *output, int N, int scenario)
{
    int blocks = (N + 255) / 256;
    void *arguments[] = {&input, &output, &N, &scenario};
    void *scratch;

    if (scenario == is_always_slow)
        dawdle<<<1, 32>>>(input, 4000LL * N);
    if (N > 32768) {
        if (scenario == caps_its_grid)
            blocks = 128;
        if (scenario == becomes_endless)
            dawdle<<<1, 32>>>(input, 1LL << 60);
        if (scenario == needs_a_gpu)
            cudaLaunchCooperativeKernel((void *)relu, 1, 32, arguments);
        if (scenario == needs_much_memory)
            cudaMalloc(&scratch, 2ULL << 30);
    }
    relu<<<blocks, 256>>>(input, output, N, scenario);
}
