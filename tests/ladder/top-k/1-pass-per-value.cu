// Each of k launches reads the whole input to find the largest value below the one before. A key
// holds the index too, so equal values are found one at a time.
using Key = unsigned long long;

constexpr int THREADS = 256;
constexpr int EACH = 16;

__device__ Key key_of(float value, int index)
{
    unsigned bits = __float_as_uint(value);

    return (Key)(bits >> 31 ? ~bits : bits | 1u << 31) << 32 | index;
}

__global__ void find_next(const float *input, Key *found, int N, int rank)
{
    Key bound = rank > 0 ? found[rank - 1] : ~0ull, best = 0;

    for (int i = blockIdx.x * THREADS + threadIdx.x; i < N; i += gridDim.x * THREADS) {
        Key key = key_of(input[i], i);

        if (key < bound && key > best)
            best = key;
    }
    for (int mask = 16; mask > 0; mask /= 2)
        best = max(best, __shfl_xor_sync(0xffffffff, best, mask));
    if (threadIdx.x % 32 == 0)
        atomicMax(&found[rank], best);
}

__global__ void look_up(const float *input, const Key *found, float *output, int k)
{
    int i = blockIdx.x * THREADS + threadIdx.x;

    if (i < k)
        output[i] = input[(unsigned)found[i]];
}

extern "C" void solve(const float *input, float *output, int N, int k)
{
    Key *found;

    cudaMalloc(&found, k * sizeof(Key));
    cudaMemset(found, 0, k * sizeof(Key));
    for (int rank = 0; rank < k; rank++)
        find_next<<<min(1024, N / (THREADS * EACH) + 1), THREADS>>>(input, found, N, rank);
    look_up<<<(k + THREADS - 1) / THREADS, THREADS>>>(input, found, output, k);
    cudaFree(found);
}
