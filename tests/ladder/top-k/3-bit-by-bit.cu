// The k-th largest key is found a bit at a time, by counting the keys that reach each guess. Those
// above it are then gathered and ranked.
constexpr int THREADS = 256;

struct Search {
    unsigned threshold;
    int count;
    int gathered;
};

// Keys are in the same order as their floats.
__device__ unsigned key_of(float value)
{
    unsigned bits = __float_as_uint(value);

    return bits >> 31 ? ~bits : bits | 1u << 31;
}

__device__ float value_of(unsigned key)
{
    return __uint_as_float(key >> 31 ? key ^ 1u << 31 : ~key);
}

__global__ void count_reaching(const float *input, Search *search, int N, int bit)
{
    unsigned guess = search->threshold | 1u << bit;
    int count = 0;

    for (int i = blockIdx.x * THREADS + threadIdx.x; i < N; i += gridDim.x * THREADS)
        count += key_of(input[i]) >= guess;
    count = __reduce_add_sync(0xffffffff, count);
    if (threadIdx.x % 32 == 0)
        atomicAdd(&search->count, count);
}

__global__ void decide(Search *search, int k, int bit)
{
    if (search->count >= k)
        search->threshold |= 1u << bit;
    search->count = 0;
}

__global__ void gather(const float *input, Search *search, float *above, int N)
{
    unsigned threshold = search->threshold;

    for (int i = blockIdx.x * THREADS + threadIdx.x; i < N; i += gridDim.x * THREADS)
        if (key_of(input[i]) > threshold)
            above[atomicAdd(&search->gathered, 1)] = input[i];
}

// The places that are left over belong to the threshold itself.
__global__ void place(const float *above, const Search *search, float *output, int k)
{
    int i = blockIdx.x * THREADS + threadIdx.x, count = search->gathered, rank = 0;

    if (i < count) {
        for (int j = 0; j < count; j++)
            rank += above[j] > above[i] || (above[j] == above[i] && j < i);
        output[rank] = above[i];
    } else if (i < k) {
        output[i] = value_of(search->threshold);
    }
}

extern "C" void solve(const float *input, float *output, int N, int k)
{
    int blocks = min(2048, N / (8 * THREADS) + 1);
    Search *search;
    float *above;

    cudaMalloc(&search, sizeof(Search));
    cudaMalloc(&above, k * sizeof(float));
    cudaMemset(search, 0, sizeof(Search));
    for (int bit = 31; bit >= 0; bit--) {
        count_reaching<<<blocks, THREADS>>>(input, search, N, bit);
        decide<<<1, 1>>>(search, k, bit);
    }
    gather<<<(N + THREADS - 1) / THREADS, THREADS>>>(input, search, above, N);
    place<<<(k + THREADS - 1) / THREADS, THREADS>>>(above, search, output, k);
    cudaFree(search);
    cudaFree(above);
}
