// One block sorts in global memory, with only a __syncwarp between steps that stay within a warp.
// problem: sort
__device__ void order(float *data, int low, int high, int n)
{
    if (high >= n)
        return;
    float a = data[low];
    float b = data[high];
    if (a > b) {
        data[low] = b;
        data[high] = a;
    }
}

// A bitonic network in which every comparison ascends, so that it needs no padding.
__global__ void sort(float *data, int n, int pairs)
{
    for (int size = 1; size <= pairs; size *= 2) {
        for (int stride = size; stride > 0; stride /= 2) {
            for (int pair = threadIdx.x; pair < pairs; pair += blockDim.x) {
                int low = 2 * pair - (pair & (stride - 1));
                order(data, low, stride == size ? low ^ (2 * size - 1) : low + stride, n);
            }

            // Up to a stride of 32, a warp has runs of 64 elements to itself.
            int next = stride > 1 ? stride / 2 : 2 * size;
            if (stride > 32 || next > 32)
                __syncthreads();
            else
                __syncwarp();
        }
    }
}

extern "C" void solve(float *data, int n)
{
    int pairs = 1;
    while (2 * pairs < n)
        pairs *= 2;
    sort<<<1, 1024>>>(data, n, pairs);
}
