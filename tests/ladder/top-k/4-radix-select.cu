// Four histograms in shared memory find the k-th largest key a byte at a time. Those above it are
// then gathered and ranked.
constexpr int THREADS = 256;

struct Search {
    unsigned threshold;
    int passed;
    int gathered;
    int counts[256];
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

__global__ void count_bytes(const float *__restrict__ input, Search *search, int N, int shift)
{
    __shared__ int counts[256];
    unsigned prefix = search->threshold, known = 0xffffff00u << shift;

    counts[threadIdx.x] = 0;
    __syncthreads();
#pragma unroll 4
    for (int i = blockIdx.x * THREADS + threadIdx.x; i < N; i += gridDim.x * THREADS) {
        unsigned key = key_of(input[i]);

        if ((key & known) == prefix)
            atomicAdd(&counts[key >> shift & 255], 1);
    }
    __syncthreads();
    if (counts[threadIdx.x] > 0)
        atomicAdd(&search->counts[threadIdx.x], counts[threadIdx.x]);
}

__global__ void choose_byte(Search *search, int k, int shift)
{
    __shared__ int counts[256];

    counts[threadIdx.x] = search->counts[threadIdx.x];
    search->counts[threadIdx.x] = 0;
    __syncthreads();
    if (threadIdx.x == 0) {
        unsigned byte = 255;
        int passed = search->passed;

        while (byte > 0 && passed + counts[byte] < k)
            passed += counts[byte--];
        search->passed = passed;
        search->threshold |= byte << shift;
    }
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
    int blocks = min(1056, N / (8 * THREADS) + 1);
    Search *search;
    float *above;

    cudaMalloc(&search, sizeof(Search));
    cudaMalloc(&above, k * sizeof(float));
    cudaMemset(search, 0, sizeof(Search));
    for (int shift = 24; shift >= 0; shift -= 8) {
        count_bytes<<<blocks, THREADS>>>(input, search, N, shift);
        choose_byte<<<1, THREADS>>>(search, k, shift);
    }
    gather<<<blocks, THREADS>>>(input, search, above, N);
    place<<<(k + THREADS - 1) / THREADS, THREADS>>>(above, search, output, k);
    cudaFree(search);
    cudaFree(above);
}
