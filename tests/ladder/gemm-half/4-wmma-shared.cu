// Eight warps make 128 by 128 of C on the tensor cores, each 32 by 64 of it, from padded tiles in
// shared memory that are filled sixteen bytes at a time.
#include <cuda_fp16.h>
#include <mma.h>

using namespace nvcuda;

constexpr int THREADS = 256;
constexpr int TILE = 128;
constexpr int DEPTH = 32;
constexpr int PAD = 8;

using Sum = wmma::fragment<wmma::accumulator, 16, 16, 16, float>;

// Copies a tile of a matrix, with zeros for whatever lies outside it.
template <int ROWS, int COLS>
__device__ void stage(half (*tile)[COLS + PAD], const half *matrix, int top, int left, int height,
                      int width)
{
#pragma unroll
    for (int pass = 0; pass < ROWS * COLS / (8 * THREADS); pass++) {
        int i = 8 * (pass * THREADS + threadIdx.x);
        int row = top + i / COLS, col = left + i % COLS;
        half *to = &tile[i / COLS][i % COLS];

        if (width % 8 == 0 && row < height && col < width) {
            *reinterpret_cast<uint4 *>(to) =
                *reinterpret_cast<const uint4 *>(matrix + row * width + col);
        } else {
            for (int j = 0; j < 8; j++)
                to[j] = row < height && col + j < width ? matrix[row * width + col + j]
                                                        : __float2half(0);
        }
    }
}

__device__ void update(half *C, const Sum &sum, int top, int left, int M, int N, float alpha,
                       float beta)
{
    __shared__ __align__(32) float products[THREADS / 32][16 * 16];
    float *mine = products[threadIdx.x / 32];

    wmma::store_matrix_sync(mine, sum, 16, wmma::mem_row_major);
    __syncwarp();
    for (int i = threadIdx.x % 32; i < 16 * 16; i += 32) {
        int row = top + i / 16, col = left + i % 16;

        if (row < M && col < N)
            C[row * N + col] =
                __float2half(alpha * mine[i] + beta * __half2float(C[row * N + col]));
    }
    __syncwarp();
}

__global__ void __launch_bounds__(THREADS, 2)
    gemm(const half *__restrict__ A, const half *__restrict__ B, half *C, int M, int N, int K,
         float alpha, float beta)
{
    __shared__ __align__(32) half a_tile[TILE][DEPTH + PAD];
    __shared__ __align__(32) half b_tile[DEPTH][TILE + PAD];
    int top = blockIdx.y * TILE, left = blockIdx.x * TILE;
    int warp = threadIdx.x / 32;
    int row = warp / 2 * 32, col = warp % 2 * 64;
    Sum sums[2][4];

#pragma unroll
    for (int i = 0; i < 8; i++)
        wmma::fill_fragment(sums[i / 4][i % 4], 0.0f);

    for (int start = 0; start < K; start += DEPTH) {
        stage<TILE, DEPTH>(a_tile, A, top, start, M, K);
        stage<DEPTH, TILE>(b_tile, B, start, left, K, N);
        __syncthreads();
#pragma unroll
        for (int k = 0; k < DEPTH; k += 16) {
            wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> a[2];
            wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::row_major> b;

            wmma::load_matrix_sync(a[0], &a_tile[row][k], DEPTH + PAD);
            wmma::load_matrix_sync(a[1], &a_tile[row + 16][k], DEPTH + PAD);
#pragma unroll
            for (int j = 0; j < 4; j++) {
                wmma::load_matrix_sync(b, &b_tile[k][col + 16 * j], TILE + PAD);
                wmma::mma_sync(sums[0][j], a[0], b, sums[0][j]);
                wmma::mma_sync(sums[1][j], a[1], b, sums[1][j]);
            }
        }
        __syncthreads();
    }

#pragma unroll
    for (int i = 0; i < 8; i++)
        update(C, sums[i / 4][i % 4], top + row + i / 4 * 16, left + col + i % 4 * 16, M, N, alpha,
               beta);
}

extern "C" void solve(const half *A, const half *B, half *C, int M, int N, int K, float alpha,
                      float beta)
{
    dim3 grid((N + TILE - 1) / TILE, (M + TILE - 1) / TILE);

    gemm<<<grid, THREADS>>>(A, B, C, M, N, K, alpha, beta);
}
