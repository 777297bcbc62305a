// A merge sort in which each value finds its place by a binary search of the neighbouring run.
#include <utility>

constexpr int THREADS = 256;

__global__ void merge_runs(const float *from, float *to, int N, int length)
{
    int i = blockIdx.x * THREADS + threadIdx.x;

    if (i >= N)
        return;

    int run = i / length, other = min((run ^ 1) * length, N);
    int low = other, high = min(other + length, N);
    float value = from[i];

    while (low < high) {
        int middle = (low + high) / 2;

        if (from[middle] < value || (run % 2 == 1 && from[middle] == value))
            low = middle + 1;
        else
            high = middle;
    }
    to[run / 2 * 2 * length + i % length + low - other] = value;
}

extern "C" void solve(float *data, int N)
{
    float *scratch, *from = data, *to;

    cudaMalloc(&scratch, N * sizeof(float));
    to = scratch;
    for (int length = 1; length < N; length *= 2) {
        merge_runs<<<(N + THREADS - 1) / THREADS, THREADS>>>(from, to, N, length);
        std::swap(from, to);
    }
    if (from != data)
        cudaMemcpy(data, from, N * sizeof(float), cudaMemcpyDeviceToDevice);
    cudaFree(scratch);
}
