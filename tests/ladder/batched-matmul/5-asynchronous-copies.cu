// The next tiles are copied asynchronously while each thread adds to its 8 by 4 sums.
#include <cuda_pipeline.h>

constexpr int THREADS = 128;
constexpr int TILE = 64;
constexpr int DEPTH = 16;

struct Tiles {
    float a[DEPTH][TILE + 4];
    float b[DEPTH][TILE];
};

__device__ void copy_or_zero(float *to, const float *from, bool inside)
{
    if (inside)
        __pipeline_memcpy_async(to, from, sizeof(float));
    else
        *to = 0;
}

__device__ void fetch(Tiles &tiles, const float *A, const float *B, int M, int N, int K, int start)
{
#pragma unroll
    for (int pass = 0; pass < TILE * DEPTH / THREADS; pass++) {
        int i = pass * THREADS + threadIdx.x;
        int row = blockIdx.y * TILE + i / DEPTH, k = start + i % DEPTH;
        int column = blockIdx.x * TILE + i % TILE, depth = start + i / TILE;

        copy_or_zero(&tiles.a[i % DEPTH][i / DEPTH], A + row * K + k, row < M && k < K);
        copy_or_zero(&tiles.b[i / TILE][i % TILE], B + depth * N + column, depth < K && column < N);
    }
    __pipeline_commit();
}

__global__ void multiply(const float *A, const float *B, float *C, int M, int N, int K)
{
    __shared__ __align__(16) Tiles tiles[2];
    int y = threadIdx.x / 16 * 8, x = threadIdx.x % 16 * 4;
    int top = blockIdx.y * TILE + y, left = blockIdx.x * TILE + x;
    float sums[8][4] = {};

    A += (size_t)blockIdx.z * M * K;
    B += (size_t)blockIdx.z * K * N;
    C += (size_t)blockIdx.z * M * N;
    fetch(tiles[0], A, B, M, N, K, 0);
    for (int start = 0, now = 0; start < K; start += DEPTH, now ^= 1) {
        __pipeline_wait_prior(0);
        __syncthreads();
        if (start + DEPTH < K)
            fetch(tiles[now ^ 1], A, B, M, N, K, start + DEPTH);
#pragma unroll
        for (int k = 0; k < DEPTH; k++)
            for (int i = 0; i < 8; i++)
                for (int j = 0; j < 4; j++)
                    sums[i][j] += tiles[now].a[k][y + i] * tiles[now].b[k][x + j];
    }

    for (int i = 0; i < 8; i++)
        for (int j = 0; j < 4; j++)
            if (top + i < M && left + j < N)
                C[(top + i) * N + left + j] = sums[i][j];
}

extern "C" void solve(const float *A, const float *B, float *C, int BATCH, int M, int N, int K)
{
    dim3 grid((N + TILE - 1) / TILE, (M + TILE - 1) / TILE, BATCH);

    multiply<<<grid, THREADS>>>(A, B, C, M, N, K);
}
