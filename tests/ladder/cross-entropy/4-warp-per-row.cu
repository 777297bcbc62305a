// A warp reads its row sixteen bytes a lane, and a block makes one atomic for all of its rows.
constexpr int WARPS = 8;

__device__ float row_loss(const float *row, int label, int C)
{
    float sum = 0;

    if (C % 4 == 0) {
#pragma unroll 4
        for (int i = threadIdx.x; i < C / 4; i += 32) {
            float4 z = reinterpret_cast<const float4 *>(row)[i];

            sum += __expf(z.x) + __expf(z.y) + __expf(z.z) + __expf(z.w);
        }
    } else {
        for (int i = threadIdx.x; i < C; i += 32)
            sum += __expf(row[i]);
    }
    for (int mask = 16; mask > 0; mask /= 2)
        sum += __shfl_xor_sync(0xffffffff, sum, mask);
    return logf(sum) - row[label];
}

__global__ void add_losses(const float *__restrict__ logits, const int *__restrict__ labels,
                           float *loss, int N, int C)
{
    __shared__ float of_warps[WARPS];
    int n = blockIdx.x * WARPS + threadIdx.y;
    float own = n < N ? row_loss(logits + (size_t)n * C, labels[n], C) : 0;

    if (threadIdx.x == 0)
        of_warps[threadIdx.y] = own;
    __syncthreads();
    if (threadIdx.x == 0 && threadIdx.y == 0) {
        for (int warp = 1; warp < WARPS; warp++)
            own += of_warps[warp];
        atomicAdd(loss, own / N);
    }
}

extern "C" void solve(const float *logits, const int *true_labels, float *loss, int N, int C)
{
    add_losses<<<(N + WARPS - 1) / WARPS, dim3(32, WARPS)>>>(logits, true_labels, loss, N, C);
}
