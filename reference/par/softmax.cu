// Each block sums its share of the exponentials against its own maximum. In a second launch every
// block combines those few sums, and writes its share, which it finds in L2.
constexpr int THREADS = 256;
constexpr int EACH = 8; // elements that a thread holds at once
constexpr int SHARE = THREADS * EACH;
constexpr int MOST_BLOCKS = 1024;

constexpr int LARGEST_BLOCK = 1024;
constexpr int EACH_IN_ONE_BLOCK = 4;

// The lowest float, not infinity, so that differences are never NaN.
constexpr float NOTHING = -3.4028235e38f;

struct alignas(8) Part {
    float maximum;
    float sum; // of exp(x - maximum)
};

__device__ Part parts[MOST_BLOCKS];

__device__ Part combine(Part left, Part right)
{
    float maximum = fmaxf(left.maximum, right.maximum);

    return {maximum, left.sum * __expf(left.maximum - maximum) +
                         right.sum * __expf(right.maximum - maximum)};
}

__device__ Part across_warp(Part own)
{
    float maximum = own.maximum;

    for (int distance = 16; distance > 0; distance /= 2)
        maximum = fmaxf(maximum, __shfl_xor_sync(~0u, maximum, distance));

    float sum = own.sum * __expf(own.maximum - maximum);
    for (int distance = 16; distance > 0; distance /= 2)
        sum += __shfl_xor_sync(~0u, sum, distance);
    return {maximum, sum};
}

__device__ Part across_block(Part own)
{
    __shared__ Part warps[32];
    unsigned lane = threadIdx.x % 32;

    own = across_warp(own);
    if (lane == 0)
        warps[threadIdx.x / 32] = own;
    __syncthreads();
    return across_warp(lane < blockDim.x / 32 ? warps[lane] : Part{NOTHING, 0});
}

__device__ void load(const float *input, long first, int N, float values[EACH])
{
    for (int i = 0; i < EACH; i++)
        values[i] = first + i * THREADS < N ? input[first + i * THREADS] : -INFINITY;
}

__global__ void sum_parts(const float *input, int N)
{
    Part own = {NOTHING, 0};

    for (long first = blockIdx.x * SHARE + threadIdx.x; first < N; first += gridDim.x * SHARE) {
        float values[EACH];
        Part next = {NOTHING, 0};

        load(input, first, N, values);
        for (float value : values)
            next.maximum = fmaxf(next.maximum, value);
        for (float value : values)
            next.sum += __expf(value - next.maximum);
        own = combine(own, next);
    }

    own = across_block(own);
    if (threadIdx.x == 0)
        parts[blockIdx.x] = own;
}

__global__ void normalise(const float *input, float *output, int N, int part_count)
{
    long first = (long)blockIdx.x * SHARE + threadIdx.x;
    float values[EACH];
    Part whole = {NOTHING, 0};

    load(input, first, N, values);
    for (int i = threadIdx.x; i < part_count; i += THREADS)
        whole = combine(whole, parts[i]);
    whole = across_block(whole);

    float scale = 1 / whole.sum;
    for (int i = 0; i < EACH; i++) {
        if (first + i * THREADS < N)
            output[first + i * THREADS] = __expf(values[i] - whole.maximum) * scale;
    }
}

// A short vector is not worth a second launch.
__global__ void in_one_block(const float *input, float *output, unsigned N)
{
    float values[EACH_IN_ONE_BLOCK];
    Part own = {NOTHING, 0};

    for (int i = 0; i < EACH_IN_ONE_BLOCK; i++) {
        unsigned at = threadIdx.x + i * LARGEST_BLOCK;

        values[i] = at < N ? input[at] : -INFINITY;
        own.maximum = fmaxf(own.maximum, values[i]);
    }
    for (float &value : values) {
        value = __expf(value - own.maximum);
        own.sum += value;
    }

    Part whole = across_block(own);
    float scale = __fdividef(__expf(own.maximum - whole.maximum), whole.sum);
    for (int i = 0; i < EACH_IN_ONE_BLOCK; i++) {
        if (threadIdx.x + i * LARGEST_BLOCK < N)
            output[threadIdx.x + i * LARGEST_BLOCK] = values[i] * scale;
    }
}

extern "C" void solve(const float *input, float *output, int N)
{
    if (N <= LARGEST_BLOCK * EACH_IN_ONE_BLOCK) {
        in_one_block<<<1, LARGEST_BLOCK>>>(input, output, N);
        return;
    }

    int blocks = (N - 1) / SHARE + 1;
    int part_count = min(blocks, MOST_BLOCKS);

    sum_parts<<<part_count, THREADS>>>(input, N);
    normalise<<<blocks, THREADS>>>(input, output, N, part_count);
}
