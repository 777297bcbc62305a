// Tensor cores multiply tiles whose rows and columns past the edge are unset and never stored.
// problem: gemm-half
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
    wmma::fill_fragment(sums, 0.0f);

    for (int base = 0; base < k; base += 16) {
        for (int i = threadIdx.x; i < 256; i += 32) {
            int y = i / 16;
            int x = i % 16;
            if (top + y < m)
                a_tile[i] = base + x < k ? a[(top + y) * k + base + x] : zero;
            if (left + x < n)
                b_tile[i] = base + y < k ? b[(base + y) * n + left + x] : zero;
        }
        __syncwarp();
        wmma::load_matrix_sync(a_part, a_tile, 16);
        wmma::load_matrix_sync(b_part, b_tile, 16);
        wmma::mma_sync(sums, a_part, b_part, sums);
        __syncwarp();
    }

    for (int i = 0; i < sums.num_elements; i++)
        sums.x[i] *= alpha;
    wmma::store_matrix_sync(c_tile, sums, 16, wmma::mem_row_major);
    __syncwarp();
    for (int i = threadIdx.x; i < 256; i += 32) {
        int row = top + i / 16;
        int col = left + i % 16;
        if (row < m && col < n) {
            half *element = &c[row * n + col];
            *element = __float2half(c_tile[i] + beta * __half2float(*element));
        }
    }
}

extern "C" void solve(const half *a, const half *b, half *c, int m, int n, int k, float alpha,
                      float beta)
{
    gemm<<<dim3((n + 15) / 16, (m + 15) / 16), 32>>>(a, b, c, m, n, k, alpha, beta);
}
