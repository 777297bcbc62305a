// With ON_HOST, the same work is done in host code, for the mock runtime.
#include <cuda_fp16.h>
#include <stdint.h>

__host__ __device__ void work(const half *x, float lambda, double *total, int rows, int8_t step,
                              half bias, int64_t *counts, float *pairs, size_t cols)
{
    for (int row = 0; row < rows; row++) {
        counts[row] += step;
        for (size_t col = 0; col < cols; col += 2) {
            *pairs = __half2float(x[row * cols + col]) * lambda + __half2float(bias);
            *total += *pairs++;
        }
    }
}

template <typename... Arguments> __global__ void on_device(Arguments... arguments)
{
    work(arguments...);
}

void solve(const half *x, float lambda, double *total, int rows, int8_t step, half bias,
           int64_t *counts, float *pairs, size_t cols)
{
#ifdef ON_HOST
    work(x, lambda, total, rows, step, bias, counts, pairs, cols);
#else
    on_device<<<1, 1>>>(x, lambda, total, rows, step, bias, counts, pairs, cols);
#endif
}
