// A producer warp and a consumer warp pass two shared buffers back and forth by named barriers.
// problem: reduction
enum {
    FULL = 1,
    EMPTY = 3
};

__device__ void arrive(int barrier)
{
    asm volatile("bar.arrive %0, 64;" ::"r"(barrier) : "memory");
}

__device__ void wait(int barrier)
{
    asm volatile("bar.sync %0, 64;" ::"r"(barrier) : "memory");
}

__global__ void sum_all(const float *input, float *output, int n)
{
    __shared__ float buffers[2][128];
    int lane = threadIdx.x % 32;
    int first = blockIdx.x * 1024;
    int steps = (min(1024, n - first) + 127) / 128;

    if (threadIdx.x < 32) {
        for (int step = 0; step < steps; step++) {
            if (step >= 2)
                wait(EMPTY + step % 2);
            for (int j = lane; j < 128; j += 32) {
                int i = first + step * 128 + j;
                buffers[step % 2][j] = i < n ? input[i] : 0;
            }
            arrive(FULL + step % 2);
        }
        return;
    }

    float sum = 0;
    for (int step = 0; step < steps; step++) {
        wait(FULL + step % 2);
        for (int j = lane; j < 128; j += 32)
            sum += buffers[step % 2][127 - j];
        if (step + 2 < steps)
            arrive(EMPTY + step % 2);
    }
    for (int offset = 16; offset > 0; offset /= 2)
        sum += __shfl_down_sync(0xffffffff, sum, offset);
    if (lane == 0)
        atomicAdd(output, sum);
}

extern "C" void solve(const float *input, float *output, int n)
{
    sum_all<<<(n + 1023) / 1024, 64>>>(input, output, n);
}
