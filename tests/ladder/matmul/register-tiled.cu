// Each thread keeps 2 x 2 sums in registers, and fetches the next tiles while it works on these.
constexpr int TILE = 32;

struct Staged {
    float a[4];
    float b[4];
};

__device__ Staged fetch(const float *A, const float *B, int M, int N, int K, int start)
{
    int x = threadIdx.x % TILE;
    int column = blockIdx.x * TILE + x;
    Staged staged;

    for (int i = 0; i < 4; i++) {
        int y = threadIdx.x / TILE + 8 * i;
        int row = blockIdx.y * TILE + y;

        staged.a[i] = row < M && start + x < K ? A[row * K + start + x] : 0;
        staged.b[i] = column < N && start + y < K ? B[(start + y) * N + column] : 0;
    }
    return staged;
}

__global__ void multiply(const float *A, const float *B, float *C, int M, int N, int K)
{
    __shared__ __align__(16) float a[TILE][TILE + 2];
    __shared__ __align__(16) float b[TILE][TILE];
    int x = threadIdx.x % 16 * 2;
    int y = threadIdx.x / 16 * 2;
    float sums[2][2] = {};
    Staged staged = fetch(A, B, M, N, K, 0);

    for (int start = 0; start < K; start += TILE) {
        for (int i = 0; i < 4; i++) {
            a[threadIdx.x % TILE][threadIdx.x / TILE + 8 * i] = staged.a[i];
            b[threadIdx.x / TILE + 8 * i][threadIdx.x % TILE] = staged.b[i];
        }
        __syncthreads();

        staged = fetch(A, B, M, N, K, start + TILE);
        for (int k = 0; k < TILE; k++) {
            float2 left = *(float2 *)&a[k][y];
            float2 right = *(float2 *)&b[k][x];

            sums[0][0] += left.x * right.x;
            sums[0][1] += left.x * right.y;
            sums[1][0] += left.y * right.x;
            sums[1][1] += left.y * right.y;
        }
        __syncthreads();
    }

    for (int i = 0; i < 4; i++) {
        int row = blockIdx.y * TILE + y + i / 2;
        int column = blockIdx.x * TILE + x + i % 2;

        if (row < M && column < N)
            C[row * N + column] = sums[i / 2][i % 2];
    }
}

extern "C" void solve(const float *A, const float *B, float *C, int M, int N, int K)
{
    multiply<<<dim3((N + TILE - 1) / TILE, (M + TILE - 1) / TILE), 256>>>(A, B, C, M, N, K);
}
