// Each warp owns 32 x 64 of the tile, laid out so that no banks conflict. Two buffers let the next
// tiles arrive while these are multiplied, with one barrier for each step.
constexpr int TILE = 128;
constexpr int DEPTH = 8;
constexpr int OWN = 8;
constexpr int THREADS = TILE * TILE / (OWN * OWN);

// A thread's sums are four squares of 4 x 4, this far apart.
constexpr int DOWN = 16;
constexpr int ACROSS = 32;

struct __align__(16) Tiles
{
    float a[DEPTH][TILE + 4];
    float b[DEPTH][TILE];
};

struct Staged {
    float4 a;
    float4 b;
};

// WHOLE says that the matrices are made of whole tiles, so every access is aligned and inside.
template <bool WHOLE>
__device__ float4 load_four(const float *matrix, int rows, int columns, int row, int column)
{
    const float *at = matrix + row * columns + column;
    int inside = row < rows ? columns - column : 0;

    if (WHOLE)
        return *(const float4 *)at;
    return {inside > 0 ? at[0] : 0, inside > 1 ? at[1] : 0, inside > 2 ? at[2] : 0,
            inside > 3 ? at[3] : 0};
}

template <bool WHOLE>
__device__ void store_four(float *matrix, int rows, int columns, int row, int column,
                           const float *four)
{
    float *at = matrix + row * columns + column;

    if (WHOLE) {
        *(float4 *)at = {four[0], four[1], four[2], four[3]};
    } else {
        for (int i = 0; i < 4; i++)
            if (row < rows && column + i < columns)
                at[i] = four[i];
    }
}

__device__ void spread(float4 four, float *to, int stride)
{
    to[0] = four.x;
    to[stride] = four.y;
    to[2 * stride] = four.z;
    to[3 * stride] = four.w;
}

template <bool WHOLE>
__device__ Staged fetch(const float *A, const float *B, int M, int N, int K, int start)
{
    int t = threadIdx.x;

    return {load_four<WHOLE>(A, M, K, blockIdx.y * TILE + t / 2, start + t % 2 * 4),
            load_four<WHOLE>(B, K, N, start + t / 32, blockIdx.x * TILE + t % 32 * 4)};
}

__device__ void publish(Staged staged, Tiles &tiles)
{
    int t = threadIdx.x;

    spread(staged.a, &tiles.a[t % 2 * 4][t / 2], TILE + 4);
    *(float4 *)&tiles.b[t / 32][t % 32 * 4] = staged.b;
    __syncthreads();
}

__device__ __forceinline__ void accumulate(const Tiles &tiles, int y, int x, float sums[OWN][OWN])
{
#pragma unroll
    for (int k = 0; k < DEPTH; k++) {
        float of_a[OWN];
        float of_b[OWN];

        for (int i = 0; i < 2; i++) {
            spread(*(const float4 *)&tiles.a[k][y + i * DOWN], of_a + 4 * i, 1);
            spread(*(const float4 *)&tiles.b[k][x + i * ACROSS], of_b + 4 * i, 1);
        }
        for (int i = 0; i < OWN; i++)
            for (int j = 0; j < OWN; j++)
                sums[i][j] += of_a[i] * of_b[j];
    }
}

template <bool WHOLE>
__global__ void __launch_bounds__(THREADS, 2)
    multiply(const float *A, const float *B, float *C, int M, int N, int K)
{
    __shared__ Tiles tiles[2];
    int warp = threadIdx.x / 32;
    int lane = threadIdx.x % 32;
    int x = warp % 2 * 2 * ACROSS + lane / 2 % 8 * 4;
    int y = warp / 2 * 2 * DOWN + (lane / 16 * 2 + lane % 2) * 4;
    int current = 0;
    float sums[OWN][OWN] = {};

    publish(fetch<WHOLE>(A, B, M, N, K, 0), tiles[0]);
    for (int start = 0; start < K; start += DEPTH) {
        bool more = start + DEPTH < K;
        Staged staged = {};

        if (more)
            staged = fetch<WHOLE>(A, B, M, N, K, start + DEPTH);
        accumulate(tiles[current], y, x, sums);
        current ^= 1;
        if (more)
            publish(staged, tiles[current]);
    }

#pragma unroll
    for (int i = 0; i < OWN; i++) {
        int row = blockIdx.y * TILE + y + i / 4 * DOWN + i % 4;

        for (int j = 0; j < 2; j++)
            store_four<WHOLE>(C, M, N, row, blockIdx.x * TILE + x + j * ACROSS, &sums[i][4 * j]);
    }
}

extern "C" void solve(const float *A, const float *B, float *C, int M, int N, int K)
{
    dim3 grid((N + TILE - 1) / TILE, (M + TILE - 1) / TILE);

    if (M % TILE == 0 && N % TILE == 0 && K % DEPTH == 0)
        multiply<true><<<grid, THREADS>>>(A, B, C, M, N, K);
    else
        multiply<false><<<grid, THREADS>>>(A, B, C, M, N, K);
}
