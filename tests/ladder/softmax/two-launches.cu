// Each block sums against its own maximum; then every block combines those sums and writes.
constexpr int THREADS = 256;

struct Part {
    float maximum;
    float sum;
};

__device__ Part parts[THREADS];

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

__global__ void sum_parts(const float *__restrict__ input, int N)
{
    Part part = {-1e30f, 0};

    for (int i = blockIdx.x * THREADS + threadIdx.x; i < N; i += gridDim.x * THREADS)
        part = combine(part, {input[i], 1});
    part = across_block(part);
    if (threadIdx.x == 0)
        parts[blockIdx.x] = part;
}

__global__ void normalise(const float *__restrict__ input, float *__restrict__ output, int N)
{
    Part all = across_block(threadIdx.x < gridDim.x ? parts[threadIdx.x] : Part{-1e30f, 0});

    for (int i = blockIdx.x * THREADS + threadIdx.x; i < N; i += gridDim.x * THREADS)
        output[i] = __expf(input[i] - all.maximum) / all.sum;
}

extern "C" void solve(const float *input, float *output, int N)
{
    int blocks = min((N + THREADS - 1) / THREADS, THREADS);

    sum_parts<<<blocks, THREADS>>>(input, N);
    normalise<<<blocks, THREADS>>>(input, output, N);
}
