// The barrier is inside the bounds check, so the threads past the end go on without it.
// problem: dot-product
// expect: warned
// diagnostic: barrier
__global__ void dot(const float *a, const float *b, float *result, int n)
{
    __shared__ float products[256];
    int t = threadIdx.x;
    int i = blockIdx.x * 256 + t;
    int count = min(256, n - (int)blockIdx.x * 256);

    if (i < n) {
        products[t] = a[i] * b[i];
#ifndef FIXED
        __syncthreads(); // here
#endif
    }
#ifdef FIXED
    __syncthreads();
#endif

    if (t < 32) {
        float sum = 0;
        for (int j = t; j < count; j += 32)
            sum += products[j];
        atomicAdd(result, sum);
    }
}

extern "C" void solve(const float *a, const float *b, float *result, int n)
{
    dot<<<(n + 255) / 256, 256>>>(a, b, result, n);
}
