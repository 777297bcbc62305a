// A radix sort with a pass for each of the 32 bits: blocks count their zeros, one block scans the
// counts, and the values are moved.
constexpr int THREADS = 1024;

__device__ bool bit_is_clear(float value, int bit)
{
    unsigned bits = __float_as_uint(value);

    return !((bits >> 31 ? ~bits : bits | 1u << 31) >> bit & 1);
}

__device__ int scan_block(int value)
{
    __shared__ int sums[2][THREADS];
    int now = 0;

    sums[0][threadIdx.x] = value;
    for (int distance = 1; distance < THREADS; distance *= 2, now ^= 1) {
        __syncthreads();
        value += threadIdx.x >= distance ? sums[now][threadIdx.x - distance] : 0;
        sums[now ^ 1][threadIdx.x] = value;
    }
    return value;
}

__global__ void count_zeros(const float *from, int *zeros, int N, int bit)
{
    int i = blockIdx.x * THREADS + threadIdx.x;
    int count = __syncthreads_count(i < N && bit_is_clear(from[i], bit));

    if (threadIdx.x == 0)
        zeros[blockIdx.x] = count;
}

// Two counts for each thread cover the largest N.
__global__ void scan_counts(int *zeros, int blocks)
{
    int i = 2 * threadIdx.x;
    int first = i < blocks ? zeros[i] : 0, second = i + 1 < blocks ? zeros[i + 1] : 0;
    int sum = scan_block(first + second);

    if (i < blocks)
        zeros[i] = sum - second;
    if (i + 1 < blocks)
        zeros[i + 1] = sum;
}

__global__ void split(const float *from, float *to, const int *zeros, int N, int bit)
{
    int i = blockIdx.x * THREADS + threadIdx.x;
    float value = i < N ? from[i] : 0;
    bool clear = i < N && bit_is_clear(value, bit);
    int before = scan_block(clear) - clear + (blockIdx.x > 0 ? zeros[blockIdx.x - 1] : 0);

    if (i < N)
        to[clear ? before : zeros[gridDim.x - 1] + i - before] = value;
}

extern "C" void solve(float *data, int N)
{
    int blocks = (N + THREADS - 1) / THREADS;
    float *scratch;
    int *zeros;

    cudaMalloc(&scratch, N * sizeof(float));
    cudaMalloc(&zeros, blocks * sizeof(int));
    for (int bit = 0; bit < 32; bit++) {
        float *from = bit % 2 ? scratch : data, *to = bit % 2 ? data : scratch;

        count_zeros<<<blocks, THREADS>>>(from, zeros, N, bit);
        scan_counts<<<1, THREADS>>>(zeros, blocks);
        split<<<blocks, THREADS>>>(from, to, zeros, N, bit);
    }
    cudaFree(scratch);
    cudaFree(zeros);
}
