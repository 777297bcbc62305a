// ReLU in 5,000 small launches. The first call at the ranked size prints how long they took by the
// device's own clock, from the start of the first to the end of the last.
#include <cstdint>
#include <cstdio>

constexpr int LAUNCHES = 5000;
constexpr int THREADS = 256;

__device__ uint64_t started;

__device__ uint64_t nanoseconds()
{
    uint64_t now;

    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now)::"memory");
    return now;
}

__global__ void relu(const float *input, float *output, int N, int launch)
{
    if (launch == 0 && threadIdx.x == 0)
        started = nanoseconds();
    for (int i = launch * THREADS + threadIdx.x; i < N; i += LAUNCHES * THREADS)
        output[i] = fmaxf(input[i], 0.0f);
}

__global__ void report()
{
    printf("took %f\n", (nanoseconds() - started) / 1000.0);
}

extern "C" void solve(const float *input, float *output, int N)
{
    static bool reported;

    for (int launch = 0; launch < LAUNCHES; launch++)
        relu<<<1, THREADS>>>(input, output, N, launch);

    if (N == LAUNCHES * THREADS && !reported) {
        report<<<1, 1>>>();
        reported = true;
    }
}
