// The steps whose pairs lie within one block's chunk share a launch, in shared memory.
constexpr int THREADS = 512;
constexpr int CHUNK = 2 * THREADS;

// A merge's first step pairs mirror images, so every pair ascends and N needs no padding.
__device__ void order_pair(float *data, int N, int pair, int size, int stride)
{
    int low = 2 * pair - (pair & (stride - 1));
    int high = low ^ (2 * stride == size ? size - 1 : stride);

    if (high >= N)
        return;

    float first = data[low];
    float second = data[high];

    if (first > second) {
        data[low] = second;
        data[high] = first;
    }
}

__global__ void step(float *data, int N, int size, int stride)
{
    order_pair(data, N, blockIdx.x * THREADS + threadIdx.x, size, stride);
}

__global__ void small_steps(float *data, int N, int first_size, int last_size)
{
    __shared__ float chunk[CHUNK];
    int count = min(CHUNK, N - (int)blockIdx.x * CHUNK);

    data += blockIdx.x * CHUNK;
    for (int i = threadIdx.x; i < count; i += THREADS)
        chunk[i] = data[i];
    __syncthreads();

    for (int size = first_size; size <= last_size; size *= 2) {
        for (int stride = min(size, CHUNK) / 2; stride > 0; stride /= 2) {
            order_pair(chunk, count, threadIdx.x, size, stride);
            __syncthreads();
        }
    }

    for (int i = threadIdx.x; i < count; i += THREADS)
        data[i] = chunk[i];
}

extern "C" void solve(float *data, int N)
{
    int chunks = (N + CHUNK - 1) / CHUNK;
    int blocks = 1;

    while (blocks < chunks)
        blocks *= 2;
    small_steps<<<chunks, THREADS>>>(data, N, 2, CHUNK);
    for (int size = 2 * CHUNK; size / 2 < N; size *= 2) {
        for (int stride = size / 2; stride >= CHUNK; stride /= 2)
            step<<<blocks, THREADS>>>(data, N, size, stride);
        small_steps<<<chunks, THREADS>>>(data, N, size, size);
    }
}
