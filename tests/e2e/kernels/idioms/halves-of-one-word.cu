// One block updates the even half-precision elements plainly while another adds to the odd ones.
// problem: gemm-half
#include <cuda_fp16.h>

__global__ void gemm(const half *a, const half *b, half *c, int m, int n, int k, float alpha,
                     float beta)
{
    int i = 2 * (blockIdx.x * 128 + threadIdx.x) + blockIdx.y;
    if (i >= m * n)
        return;

    float sum = 0;
    for (int j = 0; j < k; j++)
        sum += __half2float(a[i / n * k + j]) * __half2float(b[j * n + i % n]);
    if (blockIdx.y == 0) {
        c[i] = __float2half(alpha * sum + beta * __half2float(c[i]));
    } else {
        c[i] = __float2half(beta * __half2float(c[i]));
        atomicAdd(&c[i], __float2half(alpha * sum));
    }
}

extern "C" void solve(const half *a, const half *b, half *c, int m, int n, int k, float alpha,
                      float beta)
{
    gemm<<<dim3((m * n + 255) / 256, 2), 128>>>(a, b, c, m, n, k, alpha, beta);
}
