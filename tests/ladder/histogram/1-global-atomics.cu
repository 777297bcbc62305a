// A thread for each element, and an atomic in global memory for each thread.
constexpr int THREADS = 256;

__global__ void count(const int *input, int *histogram, int N)
{
    int i = blockIdx.x * THREADS + threadIdx.x;

    if (i < N)
        atomicAdd(&histogram[input[i]], 1);
}

extern "C" void solve(const int *input, int *histogram, int N, int num_bins)
{
    count<<<(N + THREADS - 1) / THREADS, THREADS>>>(input, histogram, N);
}
