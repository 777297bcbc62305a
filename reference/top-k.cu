// Finds the k-th largest value a byte at a time, gathers the values above it, and places each of
// those by counting the ones that go before it. The rest of the output is that k-th value.
constexpr int DIGITS = 256;

struct Search {
    unsigned key; // the bytes of the k-th value's key that are known so far
    int above;    // how many keys are larger than any that start with those bytes
    int gathered;
    int counts[DIGITS];
};

// Keys are in the order of their floats.
__device__ unsigned key_of(float value)
{
    unsigned bits = __float_as_uint(value);

    return bits >> 31 ? ~bits : bits | 0x80000000;
}

__device__ float value_of(unsigned key)
{
    return __uint_as_float(key >> 31 ? key & 0x7fffffff : ~key);
}

// A block has one thread for each digit.
__global__ void count_digits(const float *input, int count, int shift, Search *search)
{
    __shared__ int counts[DIGITS];
    unsigned known = search->key >> shift;

    counts[threadIdx.x] = 0;
    __syncthreads();
    for (long i = blockIdx.x * DIGITS + threadIdx.x; i < count; i += gridDim.x * DIGITS) {
        unsigned digit = (key_of(input[i]) >> shift) ^ known;

        if (digit < DIGITS)
            atomicAdd(&counts[digit], 1);
    }
    __syncthreads();
    atomicAdd(&search->counts[threadIdx.x], counts[threadIdx.x]);
}

__global__ void choose_digit(int k, int shift, Search *search)
{
    unsigned digit = DIGITS - 1;

    while (digit > 0 && search->above + search->counts[digit] < k)
        search->above += search->counts[digit--];
    search->key |= digit << shift;
    for (int &count : search->counts)
        count = 0;
}

__global__ void gather(const float *input, int count, Search *search, unsigned *keys)
{
    unsigned threshold = search->key;

    for (long i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x)
        if (key_of(input[i]) > threshold)
            keys[atomicAdd(&search->gathered, 1)] = key_of(input[i]);
}

__global__ void place(const unsigned *keys, const Search *search, float *output, int k)
{
    long index = (long)blockIdx.x * blockDim.x + threadIdx.x;
    int above = search->above;

    if (index < above) {
        unsigned key = keys[index];
        int before = 0;

        for (int other = 0; other < above; other++)
            before += other < index ? keys[other] >= key : keys[other] > key;
        output[before] = value_of(key);
    } else if (index < k) {
        output[index] = value_of(search->key);
    }
}

extern "C" void solve(const float *input, float *output, int N, int k)
{
    int blocks = min(N / 4096 + 1, 1024);
    Search *search;
    unsigned *keys;

    cudaMalloc(&search, sizeof *search);
    cudaMalloc(&keys, k * sizeof *keys);
    cudaMemset(search, 0, sizeof *search);
    for (int shift = 24; shift >= 0; shift -= 8) {
        count_digits<<<blocks, DIGITS>>>(input, N, shift, search);
        choose_digit<<<1, 1>>>(k, shift, search);
    }
    gather<<<blocks, 256>>>(input, N, search, keys);
    place<<<(k - 1) / 256 + 1, 256>>>(keys, search, output, k);
    cudaFree(keys);
    cudaFree(search);
}

__global__ void add_indexes(float *input, int count)
{
    long index = (long)blockIdx.x * blockDim.x + threadIdx.x;

    if (index < count)
        input[index] += index;
}

// Turns inputs between 0 and 1 into ascending ones, so that one block holds all of the answer.
extern "C" void rising(float *input, float *output, int N, int k, unsigned long long seed)
{
    add_indexes<<<(N - 1) / 256 + 1, 256>>>(input, N);
}

__global__ void lift_strides(float *input, int count, unsigned offset)
{
    unsigned index = blockIdx.x * blockDim.x + threadIdx.x;

    if (index < count)
        input[index] += 2 * (index % 256 == offset % 256) + 2 * (index % 1024 == offset % 1024);
}

// Lifts every 256th of inputs between 0 and 1, and every 1,024th further, so that one thread of a
// strided loop meets much of the answer.
extern "C" void strided(float *input, float *output, int N, int k, unsigned long long seed)
{
    lift_strides<<<(N - 1) / 256 + 1, 256>>>(input, N, seed);
}
