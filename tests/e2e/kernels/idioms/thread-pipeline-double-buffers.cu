// Each thread double-buffers its own elements through a cuda::pipeline, with no barrier.
// problem: leaky-relu
#include <cuda/pipeline>

__global__ void leaky_relu(const float *input, float *output, int n)
{
    __shared__ float staged[2][256];
    int t = threadIdx.x;
    int step = gridDim.x * 256;
    auto pipeline = cuda::make_pipeline();

    auto fetch = [&](int stage, int i) {
        pipeline.producer_acquire();
        if (i < n)
            cuda::memcpy_async(&staged[stage][t], &input[i], sizeof(float), pipeline);
        pipeline.producer_commit();
    };

    int i = blockIdx.x * 256 + t;
    fetch(0, i);
    for (int stage = 0; i < n; i += step, stage ^= 1) {
        fetch(stage ^ 1, i + step);
        pipeline.consumer_wait();
        float value = staged[stage][t];
        pipeline.consumer_release();
        output[i] = value > 0 ? value : 0.01f * value;
    }
}

extern "C" void solve(const float *input, float *output, int n)
{
    leaky_relu<<<(n + 1023) / 1024, 256>>>(input, output, n);
}
