// The product of two halves is exact in a float. The rest is in double, rounded to half once.
#include <cuda_fp16.h>

__global__ void update_row(const half *a, const half *b, half *c, long columns, long depth,
                           double alpha, double beta)
{
    const half *a_row = a + blockIdx.x * depth;
    half *c_row = c + blockIdx.x * columns;

    for (long column = threadIdx.x; column < columns; column += blockDim.x) {
        double sum = 0;

        for (long k = 0; k < depth; k++)
            sum += __half2float(a_row[k]) * __half2float(b[k * columns + column]);
        c_row[column] = __double2half(alpha * sum + beta * __half2float(c_row[column]));
    }
}

extern "C" void solve(const half *A, const half *B, half *C, int M, int N, int K, float alpha,
                      float beta)
{
    update_row<<<M, min(N, 256)>>>(A, B, C, N, K, alpha, beta);
}
