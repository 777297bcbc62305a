// Both products go through tiles in shared memory, and a warp takes each row of the softmax.
constexpr int TILE = 16;

// C = scale * A * B, where C is rows by cols, and B is stored transposed if TRANSPOSED.
template <bool TRANSPOSED>
__global__ void product(const float *A, const float *B, float *C, int rows, int cols, int depth,
                        float scale)
{
    __shared__ float a[TILE][TILE];
    __shared__ float b[TILE][TILE + 1];
    int x = threadIdx.x, y = threadIdx.y;
    int row = blockIdx.y * TILE + y;
    int left = blockIdx.x * TILE;
    float sum = 0;

    for (int start = 0; start < depth; start += TILE) {
        a[y][x] = row < rows && start + x < depth ? A[row * depth + start + x] : 0;
        if (TRANSPOSED)
            b[x][y] = left + y < cols && start + x < depth ? B[(left + y) * depth + start + x] : 0;
        else
            b[y][x] = start + y < depth && left + x < cols ? B[(start + y) * cols + left + x] : 0;
        __syncthreads();
        for (int k = 0; k < TILE; k++)
            sum += a[y][k] * b[k][x];
        __syncthreads();
    }
    if (row < rows && left + x < cols)
        C[row * cols + left + x] = sum * scale;
}

__global__ void softmax(float *scores, int M, int N)
{
    int row = blockIdx.x * blockDim.y + threadIdx.y;
    float largest = -INFINITY;
    float sum = 0;

    if (row >= M)
        return;
    scores += row * N;

    for (int j = threadIdx.x; j < N; j += 32)
        largest = fmaxf(largest, scores[j]);
    for (int mask = 16; mask > 0; mask /= 2)
        largest = fmaxf(largest, __shfl_xor_sync(0xffffffff, largest, mask));

    for (int j = threadIdx.x; j < N; j += 32)
        sum += __expf(scores[j] - largest);
    for (int mask = 16; mask > 0; mask /= 2)
        sum += __shfl_xor_sync(0xffffffff, sum, mask);

    for (int j = threadIdx.x; j < N; j += 32)
        scores[j] = __expf(scores[j] - largest) / sum;
}

static int tiles(int size)
{
    return (size + TILE - 1) / TILE;
}

extern "C" void solve(const float *Q, const float *K, const float *V, float *output, int M, int N,
                      int d)
{
    dim3 block(TILE, TILE);
    float *scores;

    cudaMalloc(&scores, sizeof(float) * M * N);
    product<true><<<dim3(tiles(N), tiles(M)), block>>>(Q, K, scores, M, N, d, 1 / sqrtf(d));
    softmax<<<(M + 3) / 4, dim3(32, 4)>>>(scores, M, N);
    product<false><<<dim3(tiles(d), tiles(M)), block>>>(scores, V, output, M, d, N, 1);
    cudaFree(scores);
}
