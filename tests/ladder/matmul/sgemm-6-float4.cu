// Every access moves four floats, and A's tile is transposed so that its reads can too.
constexpr int TILE = 128;
constexpr int DEPTH = 8;
constexpr int OWN = 8;
constexpr int THREADS = TILE * TILE / (OWN * OWN);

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
__global__ void multiply(const float *A, const float *B, float *C, int M, int N, int K)
{
    __shared__ __align__(16) float a[DEPTH][TILE];
    __shared__ __align__(16) float b[DEPTH][TILE];
    int t = threadIdx.x;
    int top = blockIdx.y * TILE;
    int left = blockIdx.x * TILE;
    int x = t % (TILE / OWN) * OWN;
    int y = t / (TILE / OWN) * OWN;
    float sums[OWN][OWN] = {};

    for (int start = 0; start < K; start += DEPTH) {
        float4 from_a = load_four<WHOLE>(A, M, K, top + t / 2, start + t % 2 * 4);
        float4 from_b = load_four<WHOLE>(B, K, N, start + t / 32, left + t % 32 * 4);

        spread(from_a, &a[t % 2 * 4][t / 2], TILE);
        *(float4 *)&b[t / 32][t % 32 * 4] = from_b;
        __syncthreads();

#pragma unroll
        for (int k = 0; k < DEPTH; k++) {
            float of_a[OWN];
            float of_b[OWN];

            for (int i = 0; i < OWN; i += 4) {
                spread(*(float4 *)&a[k][y + i], of_a + i, 1);
                spread(*(float4 *)&b[k][x + i], of_b + i, 1);
            }
            for (int i = 0; i < OWN; i++)
                for (int j = 0; j < OWN; j++)
                    sums[i][j] += of_a[i] * of_b[j];
        }
        __syncthreads();
    }

#pragma unroll
    for (int i = 0; i < OWN; i++)
        for (int j = 0; j < OWN; j += 4)
            store_four<WHOLE>(C, M, N, top + y + i, left + x + j, &sums[i][j]);
}

extern "C" void solve(const float *A, const float *B, float *C, int M, int N, int K)
{
    dim3 grid((N + TILE - 1) / TILE, (M + TILE - 1) / TILE);

    if (M % TILE == 0 && N % TILE == 0 && K % DEPTH == 0)
        multiply<true><<<grid, THREADS>>>(A, B, C, M, N, K);
    else
        multiply<false><<<grid, THREADS>>>(A, B, C, M, N, K);
}
