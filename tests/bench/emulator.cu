// Everyday kernels, from naive to tuned, for the emulator's benchmark and its model's tests.
#include <cfloat>

#define TILE 16

extern "C" __global__ void matmul_naive(const float *a, const float *b, float *c, int n)
{
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    int column = blockIdx.x * blockDim.x + threadIdx.x;

    if (row < n && column < n) {
        float sum = 0;

        for (int k = 0; k < n; k++)
            sum += a[row * n + k] * b[k * n + column];
        c[row * n + column] = sum;
    }
}

// Neighbouring threads take neighbouring rows, so nothing is coalesced.
extern "C" __global__ void matmul_strided(const float *a, const float *b, float *c, int n)
{
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    int column = blockIdx.y * blockDim.y + threadIdx.y;

    if (row < n && column < n) {
        float sum = 0;

        for (int k = 0; k < n; k++)
            sum += a[row * n + k] * b[k * n + column];
        c[row * n + column] = sum;
    }
}

// n is a multiple of TILE.
extern "C" __global__ void matmul_tiled(const float *a, const float *b, float *c, int n)
{
    __shared__ float a_tile[TILE][TILE];
    __shared__ float b_tile[TILE][TILE];
    int row = blockIdx.y * TILE + threadIdx.y;
    int column = blockIdx.x * TILE + threadIdx.x;
    float sum = 0;

    for (int start = 0; start < n; start += TILE) {
        a_tile[threadIdx.y][threadIdx.x] = a[row * n + start + threadIdx.x];
        b_tile[threadIdx.y][threadIdx.x] = b[(start + threadIdx.y) * n + column];
        __syncthreads();

        for (int k = 0; k < TILE; k++)
            sum += a_tile[threadIdx.y][k] * b_tile[k][threadIdx.x];
        __syncthreads();
    }
    c[row * n + column] = sum;
}

// A grid-stride loop, which suits any launch from one thread up.
extern "C" __global__ void relu_loop(const float *input, float *output, int n)
{
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        output[i] = fmaxf(input[i], 0);
}

extern "C" __global__ void relu(const float *input, float *output, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;

    if (i < n)
        output[i] = fmaxf(input[i], 0);
}

// n is a multiple of 4.
extern "C" __global__ void relu_wide(const float4 *input, float4 *output, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;

    if (i < n / 4) {
        float4 x = input[i];

        output[i] = make_float4(fmaxf(x.x, 0), fmaxf(x.y, 0), fmaxf(x.z, 0), fmaxf(x.w, 0));
    }
}

// Every thread does all of the work.
extern "C" __global__ void softmax_repeated(const float *input, float *output, int n)
{
    float top = -FLT_MAX;
    float sum = 0;

    for (int i = 0; i < n; i++)
        top = fmaxf(top, input[i]);
    for (int i = 0; i < n; i++)
        sum += expf(input[i] - top);
    for (int i = 0; i < n; i++)
        output[i] = expf(input[i] - top) / sum;
}

template <typename Combine> __device__ float reduce_block(float value, Combine combine)
{
    __shared__ float of_warp[32];

    for (int distance = 16; distance > 0; distance /= 2)
        value = combine(value, __shfl_xor_sync(~0U, value, distance));
    if (threadIdx.x % 32 == 0)
        of_warp[threadIdx.x / 32] = value;
    __syncthreads();

    value = of_warp[0];
    for (int warp = 1; warp < blockDim.x / 32; warp++)
        value = combine(value, of_warp[warp]);
    return value;
}

// One block, of whole warps.
extern "C" __global__ void softmax_block(const float *input, float *output, int n)
{
    float top = -FLT_MAX;
    float sum = 0;

    for (int i = threadIdx.x; i < n; i += blockDim.x)
        top = fmaxf(top, input[i]);
    top = reduce_block(top, [](float a, float b) { return fmaxf(a, b); });

    for (int i = threadIdx.x; i < n; i += blockDim.x)
        sum += expf(input[i] - top);
    sum = reduce_block(sum, [](float a, float b) { return a + b; });

    for (int i = threadIdx.x; i < n; i += blockDim.x)
        output[i] = expf(input[i] - top) / sum;
}

// Blocks of 256 threads use shared memory with a stride of n words, which is 33 at most.
extern "C" __global__ void shared_strided(const float *input, float *output, int n)
{
    __shared__ volatile float cells[256 * 33];

    cells[threadIdx.x * n] = *input;
    for (int round = 0; round < 16; round++)
        cells[threadIdx.x * n] += 1;
    *output = cells[threadIdx.x * n];
}

// All threads add to n counters.
extern "C" __global__ void count_into(const float *input, float *output, int n)
{
    atomicAdd(&output[(blockIdx.x * blockDim.x + threadIdx.x) % n], *input);
}
