// expect: accepted
// One atomic addition in global memory for each element.
__global__ void kernel(const int *input, int *histogram, int N)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;

    if (i < N)
        atomicAdd(&histogram[input[i]], 1);
}

extern "C" void solve(const int *input, int *histogram, int N, int num_bins)
{
    kernel<<<(N + 255) / 256, 256>>>(input, histogram, N);
}
