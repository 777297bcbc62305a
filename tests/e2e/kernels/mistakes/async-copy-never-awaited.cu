// A __syncthreads stands in for the wait that an asynchronous copy needs.
// problem: vector-add
// expect: wrong_answer
// diagnostic: race
#include <cuda_pipeline.h>

__global__ void add(const float *a, const float *b, float *c, int n)
{
    __shared__ float staged[256];
    int t = threadIdx.x;
    int i = blockIdx.x * 256 + t;

    if (i < n)
        __pipeline_memcpy_async(&staged[t], &a[i], sizeof(float)); // here
    __pipeline_commit();
#ifdef FIXED
    __pipeline_wait_prior(0);
#endif
    __syncthreads();

    if (i < n)
        c[i] = staged[t] + b[i]; // here
}

extern "C" void solve(const float *a, const float *b, float *c, int n)
{
    add<<<(n + 255) / 256, 256>>>(a, b, c, n);
}
