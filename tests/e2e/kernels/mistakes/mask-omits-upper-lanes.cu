// The shuffle's mask has only 16 bits set, yet all 32 lanes call it.
// problem: reduction
// expect: warned
// diagnostic: barrier
__global__ void sum_all(const float *input, float *output, int n)
{
#ifdef FIXED
    const unsigned mask = 0xffffffff;
#else
    const unsigned mask = 0xffff;
#endif
    float sum = 0;
    for (int i = blockIdx.x * 256 + threadIdx.x; i < n; i += gridDim.x * 256)
        sum += input[i];

    for (int offset = 16; offset > 0; offset /= 2)
        sum += __shfl_down_sync(mask, sum, offset); // here
    if (threadIdx.x % 32 == 0)
        atomicAdd(output, sum);
}

extern "C" void solve(const float *input, float *output, int n)
{
    int blocks = min((n + 255) / 256, 512);
    sum_all<<<blocks, 256>>>(input, output, n);
}
