// Threads sort 8 values each in registers. In each merge, a thread then searches once for where its
// 8 outputs start, and merges from there.
#include <utility>

constexpr int THREADS = 128;
constexpr int EACH = 8;

__global__ void sort_runs(float *data, int N)
{
    int start = (blockIdx.x * THREADS + threadIdx.x) * EACH;
    float own[EACH];

    for (int i = 0; i < EACH; i++)
        own[i] = start + i < N ? data[start + i] : INFINITY;
#pragma unroll
    for (int pass = 0; pass < EACH; pass++) {
#pragma unroll
        for (int i = pass % 2; i + 1 < EACH; i += 2) {
            float a = own[i], b = own[i + 1];

            own[i] = b < a ? b : a;
            own[i + 1] = b < a ? a : b;
        }
    }
    for (int i = 0; i < EACH; i++)
        if (start + i < N)
            data[start + i] = own[i];
}

__global__ void merge_runs(const float *__restrict__ from, float *__restrict__ to, int N,
                           int length)
{
    int start = (blockIdx.x * THREADS + threadIdx.x) * EACH;

    if (start >= N)
        return;

    int first = start & -(2 * length), second = min(first + length, N),
        end = min(second + length, N);
    int rank = start - first, low = max(0, rank - (end - second)), high = min(rank, second - first);

    while (low < high) {
        int middle = (low + high) / 2;

        if (from[first + middle] <= from[second + rank - 1 - middle])
            low = middle + 1;
        else
            high = middle;
    }

    int a = first + low, b = second + rank - low;

    for (int i = start; i < min(start + EACH, N); i++) {
        float left = a < second ? from[a] : INFINITY, right = b < end ? from[b] : INFINITY;

        to[i] = left <= right ? left : right;
        a += left <= right;
        b += left > right;
    }
}

extern "C" void solve(float *data, int N)
{
    int blocks = (N + THREADS * EACH - 1) / (THREADS * EACH);
    float *scratch, *from = data, *to;

    cudaMalloc(&scratch, N * sizeof(float));
    to = scratch;
    sort_runs<<<blocks, THREADS>>>(data, N);
    for (int length = EACH; length < N; length *= 2) {
        merge_runs<<<blocks, THREADS>>>(from, to, N, length);
        std::swap(from, to);
    }
    if (from != data)
        cudaMemcpy(data, from, N * sizeof(float), cudaMemcpyDeviceToDevice);
    cudaFree(scratch);
}
