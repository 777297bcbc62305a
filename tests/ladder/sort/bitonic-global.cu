// A bitonic network, with a launch and a pass over global memory for each of its steps.
constexpr int THREADS = 256;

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

extern "C" void solve(float *data, int N)
{
    int blocks = 1;

    while (blocks * 2 * THREADS < N)
        blocks *= 2;
    for (int size = 2; size / 2 < N; size *= 2)
        for (int stride = size / 2; stride > 0; stride /= 2)
            step<<<blocks, THREADS>>>(data, N, size, stride);
}
