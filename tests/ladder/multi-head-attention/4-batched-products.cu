// Two register-tiled products take all the heads at once, with a softmax by warps between them.
constexpr int SIDE = 16;
constexpr int EACH = 4;
constexpr int TILE = SIDE * EACH;
constexpr int WARPS = 4;

struct Matrices {
    float *data;
    int head_stride;
    int row_stride;

    __device__ float &at(int row, int column) const
    {
        return data[(size_t)blockIdx.z * head_stride + row * row_stride + column];
    }
};

template <bool TRANSPOSED>
__global__ void multiply(Matrices A, Matrices B, Matrices C, int rows, int columns, int depth,
                         float scale)
{
    __shared__ float of_a[SIDE][TILE + 1], of_b[SIDE][TILE + 1];
    int x = threadIdx.x, y = threadIdx.y, top = blockIdx.y * TILE, left = blockIdx.x * TILE;
    float sums[EACH][EACH] = {};

    for (int start = 0; start < depth; start += SIDE) {
        for (int i = 0; i < TILE; i += SIDE) {
            of_a[x][i + y] =
                top + i + y < rows && start + x < depth ? A.at(top + i + y, start + x) : 0;
            if (TRANSPOSED)
                of_b[x][i + y] =
                    left + i + y < columns && start + x < depth ? B.at(left + i + y, start + x) : 0;
            else
                of_b[y][i + x] =
                    left + i + x < columns && start + y < depth ? B.at(start + y, left + i + x) : 0;
        }
        __syncthreads();
        for (int k = 0; k < SIDE; k++)
            for (int i = 0; i < EACH; i++)
                for (int j = 0; j < EACH; j++)
                    sums[i][j] += of_a[k][i * SIDE + y] * of_b[k][j * SIDE + x];
        __syncthreads();
    }

    for (int i = 0; i < EACH; i++)
        for (int j = 0; j < EACH; j++)
            if (top + i * SIDE + y < rows && left + j * SIDE + x < columns)
                C.at(top + i * SIDE + y, left + j * SIDE + x) = scale * sums[i][j];
}

__global__ void softmax(float *scores, int rows, int N)
{
    int index = blockIdx.x * WARPS + threadIdx.y;
    float *row = scores + (size_t)index * N;
    float largest = -INFINITY, total = 0;

    if (index >= rows)
        return;
    for (int key = threadIdx.x; key < N; key += 32)
        largest = fmaxf(largest, row[key]);
    for (int mask = 16; mask > 0; mask /= 2)
        largest = fmaxf(largest, __shfl_xor_sync(0xffffffff, largest, mask));
    for (int key = threadIdx.x; key < N; key += 32)
        total += __expf(row[key] - largest);
    for (int mask = 16; mask > 0; mask /= 2)
        total += __shfl_xor_sync(0xffffffff, total, mask);
    for (int key = threadIdx.x; key < N; key += 32)
        row[key] = __expf(row[key] - largest) / total;
}

extern "C" void solve(const float *Q, const float *K, const float *V, float *output, int N,
                      int d_model, int h)
{
    int width = d_model / h, tiles = (N + TILE - 1) / TILE;
    auto heads = [&](const float *data) {
        return Matrices{const_cast<float *>(data), width, d_model};
    };
    Matrices scores = {nullptr, N * N, N};
    dim3 block(SIDE, SIDE);

    cudaMalloc(&scores.data, sizeof(float) * h * N * N);
    multiply<true><<<dim3(tiles, tiles, h), block>>>(heads(Q), heads(K), scores, N, N, width,
                                                     1 / sqrtf(width));
    softmax<<<(h * N + WARPS - 1) / WARPS, dim3(32, WARPS)>>>(scores.data, h * N, N);
    multiply<false><<<dim3((width + TILE - 1) / TILE, tiles, h), block>>>(
        scores, heads(V), heads(output), N, width, N, 1);
    cudaFree(scores.data);
}
