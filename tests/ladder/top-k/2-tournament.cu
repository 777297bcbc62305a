// Blocks sort chunks in shared memory and keep the best k of each. Each further launch merges the
// lists in pairs, and again keeps k.
constexpr int THREADS = 256;
constexpr int CHUNK = 2 * THREADS;

__global__ void sort_chunks(const float *input, float *lists, int N, int length)
{
    __shared__ float chunk[CHUNK];

    for (int i = threadIdx.x; i < CHUNK; i += THREADS)
        chunk[i] = blockIdx.x * CHUNK + i < N ? input[blockIdx.x * CHUNK + i] : -INFINITY;
    __syncthreads();
    for (int size = 2; size <= CHUNK; size *= 2) {
        for (int gap = size / 2; gap > 0; gap /= 2) {
            int i = 2 * threadIdx.x - (threadIdx.x & (gap - 1));
            float a = chunk[i], b = chunk[i + gap];

            if ((a < b) == ((i & size) == 0)) {
                chunk[i] = b;
                chunk[i + gap] = a;
            }
            __syncthreads();
        }
    }
    for (int i = threadIdx.x; i < length; i += THREADS)
        lists[blockIdx.x * length + i] = chunk[i];
}

// A value's place is its own rank, plus the number in the other list that go before it.
__global__ void merge_pairs(const float *from, float *to, int lists, int length, int kept)
{
    int i = blockIdx.x * THREADS + threadIdx.x, list = i / length, other = list ^ 1;
    int low = 0, high = length;

    if (list >= lists + lists % 2)
        return;

    float value = list < lists ? from[i] : -INFINITY;

    while (other < lists && low < high) {
        int middle = (low + high) / 2;
        float rival = from[other * length + middle];

        if (rival > value || (rival == value && other < list))
            low = middle + 1;
        else
            high = middle;
    }
    if (i % length + low < kept)
        to[list / 2 * kept + i % length + low] = value;
}

extern "C" void solve(const float *input, float *output, int N, int k)
{
    int lists = (N + CHUNK - 1) / CHUNK, length = min(k, CHUNK);
    float *from, *to;

    cudaMalloc(&from, 2 * sizeof(float) * lists * length);
    cudaMalloc(&to, 2 * sizeof(float) * lists * length);
    sort_chunks<<<lists, THREADS>>>(input, from, N, length);
    while (lists > 1) {
        int kept = min(k, 2 * length);
        float *merged = to;

        merge_pairs<<<((lists + 1) * length + THREADS - 1) / THREADS, THREADS>>>(from, to, lists,
                                                                                 length, kept);
        to = from;
        from = merged;
        lists = (lists + 1) / 2;
        length = kept;
    }
    cudaMemcpy(output, from, k * sizeof(float), cudaMemcpyDeviceToDevice);
    cudaFree(from);
    cudaFree(to);
}
