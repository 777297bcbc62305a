// One pass finds both the maximum and the sum, which is rescaled whenever the maximum rises.
// Shuffles take the place of the trees.
constexpr int THREADS = 256;
constexpr float LOWEST = -1e30f;

struct Part {
    float maximum;
    float sum;
};

__device__ Part combine(Part first, Part second)
{
    float maximum = fmaxf(first.maximum, second.maximum);

    return {maximum, first.sum * __expf(first.maximum - maximum) +
                         second.sum * __expf(second.maximum - maximum)};
}

__device__ Part across_lanes(Part part, int lanes)
{
    for (int offset = lanes / 2; offset > 0; offset /= 2)
        part = combine(part, {__shfl_xor_sync(0xffffffff, part.maximum, offset),
                              __shfl_xor_sync(0xffffffff, part.sum, offset)});
    return part;
}

__device__ Part across_block(Part part)
{
    __shared__ Part of_warps[THREADS / 32];

    part = across_lanes(part, 32);
    if (threadIdx.x % 32 == 0)
        of_warps[threadIdx.x / 32] = part;
    __syncthreads();
    return across_lanes(of_warps[threadIdx.x % (THREADS / 32)], THREADS / 32);
}

__global__ void softmax(const float *__restrict__ input, float *__restrict__ output, int cols)
{
    Part part = {LOWEST, 0};

    input += blockIdx.x * cols;
    output += blockIdx.x * cols;

    for (int i = threadIdx.x; i < cols; i += THREADS)
        part = combine(part, {input[i], 1});
    part = across_block(part);

    float scale = 1 / part.sum;

    for (int i = threadIdx.x; i < cols; i += THREADS)
        output[i] = __expf(input[i] - part.maximum) * scale;
}

extern "C" void solve(const float *input, float *output, int rows, int cols)
{
    softmax<<<rows, THREADS>>>(input, output, cols);
}
