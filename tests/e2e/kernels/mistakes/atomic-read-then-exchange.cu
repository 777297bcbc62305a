// An atomic read and an atomic exchange do not make an atomic addition.
// problem: reduction
// expect: wrong_answer
// diagnostic: race
__global__ void sum(const float *input, float *output, int n)
{
    float part = 0;
    for (int i = blockIdx.x * 32 + threadIdx.x; i < n; i += gridDim.x * 32)
        part += input[i];
    for (int offset = 16; offset > 0; offset /= 2)
        part += __shfl_down_sync(0xffffffff, part, offset);
    if (threadIdx.x != 0)
        return;

#ifdef FIXED
    while (part != 0)
        part = atomicExch(output, atomicExch(output, 0.0f) + part);
#else
    atomicExch(output, atomicAdd(output, 0.0f) + part); // here
#endif
}

extern "C" void solve(const float *input, float *output, int n)
{
    sum<<<256, 32>>>(input, output, n);
}
