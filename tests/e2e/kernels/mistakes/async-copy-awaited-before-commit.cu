// The wait comes before the commit, so it covers none of the thread's copies.
// problem: sigmoid
// expect: wrong_answer
// diagnostic: race
#include <cuda_pipeline.h>

__global__ void sigmoid(const float *input, float *output, int n)
{
    __shared__ float staged[512];
    int base = blockIdx.x * 512;

    for (int j = threadIdx.x; j < 512 && base + j < n; j += 128)
        __pipeline_memcpy_async(&staged[j], &input[base + j], sizeof(float)); // here
#ifdef FIXED
    __pipeline_commit();
#endif
    __pipeline_wait_prior(0);
#ifndef FIXED
    __pipeline_commit();
#endif

    for (int j = threadIdx.x; j < 512 && base + j < n; j += 128)
        output[base + j] = 1 / (1 + expf(-staged[j])); // here
}

extern "C" void solve(const float *input, float *output, int n)
{
    sigmoid<<<(n + 511) / 512, 128>>>(input, output, n);
}
