// expect: accepted
// Three passes, each reduced with shuffles and then atomics.
#include <cfloat>

__device__ void atomic_max(float *address, float value)
{
    if (value >= 0)
        atomicMax((int *)address, __float_as_int(value));
    else
        atomicMin((unsigned *)address, __float_as_uint(value));
}

__global__ void find_maximum(const float *input, int N, float *maximum)
{
    float value = -FLT_MAX;

    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < N; i += gridDim.x * blockDim.x)
        value = fmaxf(value, input[i]);
    for (int offset = 16; offset > 0; offset /= 2)
        value = fmaxf(value, __shfl_down_sync(0xffffffff, value, offset));
    if (threadIdx.x % 32 == 0)
        atomic_max(maximum, value);
}

__global__ void find_sum(const float *input, int N, const float *maximum, float *sum)
{
    float value = 0;

    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < N; i += gridDim.x * blockDim.x)
        value += expf(input[i] - *maximum);
    for (int offset = 16; offset > 0; offset /= 2)
        value += __shfl_down_sync(0xffffffff, value, offset);
    if (threadIdx.x % 32 == 0)
        atomicAdd(sum, value);
}

__global__ void normalise(const float *input, float *output, int N, const float *totals)
{
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < N; i += gridDim.x * blockDim.x)
        output[i] = expf(input[i] - totals[0]) / totals[1];
}

extern "C" void solve(const float *input, float *output, int N)
{
    const float initial[] = {-FLT_MAX, 0};
    int blocks = min((N + 255) / 256, 256);
    float *totals;

    cudaMalloc(&totals, sizeof initial);
    cudaMemcpy(totals, initial, sizeof initial, cudaMemcpyHostToDevice);
    find_maximum<<<blocks, 256>>>(input, N, totals);
    find_sum<<<blocks, 256>>>(input, N, totals, totals + 1);
    normalise<<<blocks, 256>>>(input, output, N, totals);
    cudaFree(totals);
}
