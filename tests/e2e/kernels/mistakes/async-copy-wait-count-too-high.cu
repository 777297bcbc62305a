// A double-buffered loop lets two copies stay in flight, so the one it reads may be unfinished.
// problem: leaky-relu
// expect: wrong_answer
// diagnostic: race
#include <cuda_pipeline.h>

__global__ void leaky_relu(const float *input, float *output, int n)
{
    __shared__ float staged[2][256];
    int t = threadIdx.x;
    int step = gridDim.x * 256;
    int i = blockIdx.x * 256 + t;

    if (i < n)
        __pipeline_memcpy_async(&staged[0][t], &input[i], 4); // here
    __pipeline_commit();

    for (int stage = 0; i < n; i += step, stage ^= 1) {
        if (i + step < n)
            __pipeline_memcpy_async(&staged[stage ^ 1][t], &input[i + step], 4); // here
        __pipeline_commit();
#ifdef FIXED
        __pipeline_wait_prior(1);
#else
        __pipeline_wait_prior(2);
#endif

        float value = staged[stage][t]; // here
        output[i] = value > 0 ? value : 0.01f * value;
    }
}

extern "C" void solve(const float *input, float *output, int n)
{
    leaky_relu<<<(n + 1023) / 1024, 256>>>(input, output, n);
}
