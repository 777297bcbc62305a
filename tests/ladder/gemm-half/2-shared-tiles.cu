// Tiles are converted to float on their way into shared memory, and a thread makes 2 by 2 of C.
#include <cuda_fp16.h>

#define TILE 32
#define SIDE 16

__global__ void gemm(const half *A, const half *B, half *C, int M, int N, int K, float alpha,
                     float beta)
{
    __shared__ float As[TILE][TILE + 1];
    __shared__ float Bs[TILE][TILE];
    int tx = threadIdx.x, ty = threadIdx.y;
    int top = blockIdx.y * TILE, left = blockIdx.x * TILE;
    float acc[2][2] = {};

    for (int k0 = 0; k0 < K; k0 += TILE) {
        for (int i = ty * SIDE + tx; i < TILE * TILE; i += SIDE * SIDE) {
            int r = i / TILE, c = i % TILE;

            As[r][c] = top + r < M && k0 + c < K ? __half2float(A[(top + r) * K + k0 + c]) : 0;
            Bs[r][c] = k0 + r < K && left + c < N ? __half2float(B[(k0 + r) * N + left + c]) : 0;
        }
        __syncthreads();
        for (int k = 0; k < TILE; k++)
            for (int i = 0; i < 2; i++)
                for (int j = 0; j < 2; j++)
                    acc[i][j] += As[ty + i * SIDE][k] * Bs[k][tx + j * SIDE];
        __syncthreads();
    }

    for (int i = 0; i < 2; i++) {
        for (int j = 0; j < 2; j++) {
            int r = top + ty + i * SIDE, c = left + tx + j * SIDE;

            if (r < M && c < N)
                C[r * N + c] = __float2half(alpha * acc[i][j] + beta * __half2float(C[r * N + c]));
        }
    }
}

extern "C" void solve(const half *A, const half *B, half *C, int M, int N, int K, float alpha,
                      float beta)
{
    dim3 grid((N + TILE - 1) / TILE, (M + TILE - 1) / TILE);

    gemm<<<grid, dim3(SIDE, SIDE)>>>(A, B, C, M, N, K, alpha, beta);
}
