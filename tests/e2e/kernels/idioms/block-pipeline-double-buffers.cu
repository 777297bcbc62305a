// A block's cuda::pipeline is all that orders its copies, reads and refills of two shared tiles.
// problem: reduction
#include <cooperative_groups.h>
#include <cuda/pipeline>

#pragma nv_diag_suppress static_var_with_dynamic_init

__global__ void sum_all(const float *input, float *output, int n)
{
    __shared__ float tiles[2][256];
    __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, 2> state;
    auto block = cooperative_groups::this_thread_block();
    auto pipeline = cuda::make_pipeline(block, &state);
    int step = gridDim.x * 256;

    auto fetch = [&](int stage, int base) {
        pipeline.producer_acquire();
        cuda::memcpy_async(block, tiles[stage], input + base, min(256, n - base) * sizeof(float),
                           pipeline);
        pipeline.producer_commit();
    };

    int mirror = 255 - threadIdx.x;
    int base = blockIdx.x * 256;
    float sum = 0;
    fetch(0, base);
    for (int stage = 0; base < n; base += step, stage ^= 1) {
        if (base + step < n)
            fetch(stage ^ 1, base + step);
        pipeline.consumer_wait();
        if (base + mirror < n)
            sum += tiles[stage][mirror];
        pipeline.consumer_release();
    }

    for (int offset = 16; offset > 0; offset /= 2)
        sum += __shfl_down_sync(0xffffffff, sum, offset);
    if (threadIdx.x % 32 == 0)
        atomicAdd(output, sum);
}

extern "C" void solve(const float *input, float *output, int n)
{
    sum_all<<<(n + 1023) / 1024, 256>>>(input, output, n);
}
