// A block shares a row, so each thread has few elements, and the warps meet in shared memory.
constexpr int THREADS = 256;

__device__ float across_warp(float value)
{
    for (int offset = 16; offset > 0; offset /= 2)
        value += __shfl_xor_sync(0xffffffff, value, offset);
    return value;
}

__device__ float across_block(float value)
{
    __shared__ float of_warps[THREADS / 32];
    int lane = threadIdx.x % 32;

    value = across_warp(value);
    if (lane == 0)
        of_warps[threadIdx.x / 32] = value;
    __syncthreads();
    value = lane < THREADS / 32 ? of_warps[lane] : 0;
    __syncthreads();
    return across_warp(value);
}

__global__ void normalise(const float *input, const float *weight, const float *bias, float *output,
                          int C, float eps)
{
    int row = blockIdx.x;
    float sum = 0;
    float squares = 0;

    input += row * C;
    output += row * C;

    for (int i = threadIdx.x; i < C; i += THREADS)
        sum += input[i];

    float mean = across_block(sum) / C;

    for (int i = threadIdx.x; i < C; i += THREADS)
        squares += (input[i] - mean) * (input[i] - mean);

    float scale = rsqrtf(across_block(squares) / C + eps);

    for (int i = threadIdx.x; i < C; i += THREADS)
        output[i] = weight[i] * (input[i] - mean) * scale + bias[i];
}

extern "C" void solve(const float *input, const float *weight, const float *bias, float *output,
                      int N, int C, float eps)
{
    normalise<<<N, THREADS>>>(input, weight, bias, output, C, eps);
}
