// Keeps far more values at once than its launch bounds leave registers for.
constexpr int KEPT = 64;

__global__ void __launch_bounds__(1024, 2) relu(const volatile float *input, float *output, int N)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float kept[KEPT];
    float largest = 0;

    if (i >= N)
        return;

#pragma unroll
    for (int k = 0; k < KEPT; k++)
        kept[k] = input[i];
    __syncwarp(__activemask());
#pragma unroll
    for (int k = KEPT - 1; k >= 0; k--)
        largest = fmaxf(largest, fminf(kept[k], input[i]));
    output[i] = largest;
}

extern "C" void solve(const float *input, float *output, int N, int)
{
    relu<<<(N + 1023) / 1024, 1024>>>(input, output, N);
}
