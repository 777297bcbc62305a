// Adds each scalar to its buffer, for every kind of element that a problem can have.
#include <cstdint>
#include <cuda_fp16.h>

template <typename T> __global__ void add(T *values, T addend, size_t N)
{
    if (threadIdx.x < N)
        values[threadIdx.x] = values[threadIdx.x] + addend;
}

extern "C" void solve(half *h, double *d, unsigned char *u8, int16_t *i16, long long *i64, half a,
                      double b, unsigned char c, int16_t e, long long f, size_t N)
{
    add<<<1, 64>>>(h, a, N);
    add<<<1, 64>>>(d, b, N);
    add<<<1, 64>>>(u8, c, N);
    add<<<1, 64>>>(i16, e, N);
    add<<<1, 64>>>(i64, f, N);
}
