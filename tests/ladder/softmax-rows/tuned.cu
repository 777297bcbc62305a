// A row is read once, four floats at a time, and stays in registers until it is written.
// Rows that are unaligned or too long for that are read twice.
constexpr int THREADS = 256;
constexpr int HELD = 4;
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

__global__ void in_two_passes(const float *__restrict__ input, float *__restrict__ output, int cols)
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

__global__ void in_registers(const float4 *__restrict__ input, float4 *__restrict__ output,
                             int fours)
{
    float4 held[HELD];
    Part own = {LOWEST, 0};

    input += blockIdx.x * fours;
    output += blockIdx.x * fours;

    for (int i = 0; i < HELD; i++) {
        int at = i * THREADS + threadIdx.x;

        held[i] = {LOWEST, LOWEST, LOWEST, LOWEST};
        if (at < fours)
            held[i] = input[at];
    }
    for (float4 four : held)
        own.maximum = fmaxf(own.maximum, fmaxf(fmaxf(four.x, four.y), fmaxf(four.z, four.w)));
    for (float4 &four : held) {
        four = {__expf(four.x - own.maximum), __expf(four.y - own.maximum),
                __expf(four.z - own.maximum), __expf(four.w - own.maximum)};
        own.sum += (four.x + four.y) + (four.z + four.w);
    }

    Part all = across_block(own);
    float scale = __expf(own.maximum - all.maximum) / all.sum;

    for (int i = 0; i < HELD; i++) {
        int at = i * THREADS + threadIdx.x;
        float4 four = held[i];

        if (at < fours)
            output[at] = {four.x * scale, four.y * scale, four.z * scale, four.w * scale};
    }
}

extern "C" void solve(const float *input, float *output, int rows, int cols)
{
    if (cols % 4 == 0 && cols <= 4 * HELD * THREADS)
        in_registers<<<rows, THREADS>>>((const float4 *)input, (float4 *)output, cols / 4);
    else
        in_two_passes<<<rows, THREADS>>>(input, output, cols);
}
