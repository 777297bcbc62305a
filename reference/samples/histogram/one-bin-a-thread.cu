// expect: wrong_answer
// Each thread counts the bin of its own index, so bins past the block's size stay empty.
__global__ void kernel(const int *input, int *histogram, int N, int num_bins)
{
    int count = 0;

    for (int i = blockIdx.x; i < N; i += gridDim.x)
        count += input[i] == threadIdx.x;
    if (threadIdx.x < num_bins)
        atomicAdd(&histogram[threadIdx.x], count);
}

extern "C" void solve(const int *input, int *histogram, int N, int num_bins)
{
    kernel<<<min(N, 1024), 256>>>(input, histogram, N, num_bins);
}
