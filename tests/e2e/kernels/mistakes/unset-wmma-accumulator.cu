// The tensor-core accumulator is used without fill_fragment.
// problem: gemm-half
// expect: wrong_answer
// diagnostic: uninitialized
#include <cuda_fp16.h>
#include <mma.h>

using namespace nvcuda;

__global__ void gemm(const half *a, const half *b, half *c, int m, int n, int k, float alpha,
                     float beta)
{
    __shared__ __align__(32) half a_tile[256];
    __shared__ __align__(32) half b_tile[256];
    __shared__ __align__(32) float c_tile[256];
    int top = blockIdx.y * 16;
    int left = blockIdx.x * 16;
    half zero = __float2half(0);

    wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> a_part;
    wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::row_major> b_part;
    wmma::fragment<wmma::accumulator, 16, 16, 16, float> sums;
#ifdef FIXED
    wmma::fill_fragment(sums, 0.0f);
#endif

    for (int base = 0; base < k; base += 16) {
        for (int i = threadIdx.x; i < 256; i += 32) {
            int y = i / 16;
            int x = i % 16;
            a_tile[i] = top + y < m && base + x < k ? a[(top + y) * k + base + x] : zero;
            b_tile[i] = base + y < k && left + x < n ? b[(base + y) * n + left + x] : zero;
        }
        __syncthreads();
        wmma::load_matrix_sync(a_part, a_tile, 16);
        wmma::load_matrix_sync(b_part, b_tile, 16);
        wmma::mma_sync(sums, a_part, b_part, sums); // here
        __syncthreads();
    }

    wmma::store_matrix_sync(c_tile, sums, 16, wmma::mem_row_major);
    __syncthreads();
    for (int i = threadIdx.x; i < 256; i += 32) {
        int row = top + i / 16;
        int col = left + i % 16;
        if (row < m && col < n) {
            half *element = &c[row * n + col];
            *element = __float2half(alpha * c_tile[i] + beta * __half2float(*element));
        }
    }
}

extern "C" void solve(const half *a, const half *b, half *c, int m, int n, int k, float alpha,
                      float beta)
{
    gemm<<<dim3((n + 15) / 16, (m + 15) / 16), 32>>>(a, b, c, m, n, k, alpha, beta);
}
