// A warp shares a row, so its three passes are coalesced, and shuffles add up its lanes.
constexpr int THREADS = 256;
constexpr int WARPS = THREADS / 32;

__device__ float across_warp(float value)
{
    for (int offset = 16; offset > 0; offset /= 2)
        value += __shfl_xor_sync(0xffffffff, value, offset);
    return value;
}

__global__ void normalise(const float *input, const float *weight, const float *bias, float *output,
                          int N, int C, float eps)
{
    int row = blockIdx.x * WARPS + threadIdx.x / 32;
    float sum = 0;
    float squares = 0;

    if (row >= N)
        return;
    input += row * C;
    output += row * C;

    for (int i = threadIdx.x % 32; i < C; i += 32)
        sum += input[i];

    float mean = across_warp(sum) / C;

    for (int i = threadIdx.x % 32; i < C; i += 32)
        squares += (input[i] - mean) * (input[i] - mean);

    float scale = rsqrtf(across_warp(squares) / C + eps);

    for (int i = threadIdx.x % 32; i < C; i += 32)
        output[i] = weight[i] * (input[i] - mean) * scale + bias[i];
}

extern "C" void solve(const float *input, const float *weight, const float *bias, float *output,
                      int N, int C, float eps)
{
    normalise<<<(N + WARPS - 1) / WARPS, THREADS>>>(input, weight, bias, output, N, C, eps);
}
