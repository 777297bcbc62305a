// A warp makes 16 by 16 of C on the tensor cores, from fragments read straight from global memory.
// Sizes that are not multiples of 16 go to a plain kernel.
#include <cuda_fp16.h>
#include <mma.h>

using namespace nvcuda;

constexpr int WARPS = 4;

__global__ void whole_tiles(const half *A, const half *B, half *C, int N, int K, float alpha,
                            float beta)
{
    __shared__ __align__(32) float products[WARPS][16 * 16];
    int row = blockIdx.y * 16;
    int col = (blockIdx.x * WARPS + threadIdx.y) * 16;
    wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> a;
    wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::row_major> b;
    wmma::fragment<wmma::accumulator, 16, 16, 16, float> sum;

    if (col >= N)
        return;

    wmma::fill_fragment(sum, 0.0f);
    for (int k = 0; k < K; k += 16) {
        wmma::load_matrix_sync(a, A + row * K + k, K);
        wmma::load_matrix_sync(b, B + k * N + col, N);
        wmma::mma_sync(sum, a, b, sum);
    }
    wmma::store_matrix_sync(products[threadIdx.y], sum, 16, wmma::mem_row_major);
    __syncwarp();

    for (int i = threadIdx.x; i < 16 * 16; i += 32) {
        half *out = C + (row + i / 16) * N + col + i % 16;

        *out = __float2half(alpha * products[threadIdx.y][i] + beta * __half2float(*out));
    }
}

__global__ void any_size(const half *A, const half *B, half *C, int M, int N, int K, float alpha,
                         float beta)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float sum = 0;

    if (i >= M * N)
        return;
    for (int k = 0; k < K; k++)
        sum += __half2float(A[i / N * K + k]) * __half2float(B[k * N + i % N]);
    C[i] = __float2half(alpha * sum + beta * __half2float(C[i]));
}

extern "C" void solve(const half *A, const half *B, half *C, int M, int N, int K, float alpha,
                      float beta)
{
    dim3 grid((N / 16 + WARPS - 1) / WARPS, M / 16);

    if (M % 16 == 0 && N % 16 == 0 && K % 16 == 0)
        whole_tiles<<<grid, dim3(32, WARPS)>>>(A, B, C, N, K, alpha, beta);
    else
        any_size<<<(M * N + 255) / 256, 256>>>(A, B, C, M, N, K, alpha, beta);
}
