// A block stages its window with cooperative_groups::memcpy_async, whose wait is also its barrier.
// problem: conv1d
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>

namespace cg = cooperative_groups;

__global__ void convolve(const float *input, const float *kernel, float *output, int input_size,
                         int kernel_size)
{
    extern __shared__ float taps[];
    float *window = taps + kernel_size;
    int base = blockIdx.x * 256;
    int width = min(255 + kernel_size, input_size - base);

    cg::thread_block block = cg::this_thread_block();
    cg::memcpy_async(block, taps, kernel, kernel_size * sizeof(float));
    cg::memcpy_async(block, window, input + base, width * sizeof(float));
    cg::wait(block);

    if (threadIdx.x + kernel_size > width)
        return;
    float sum = 0;
    for (int j = 0; j < kernel_size; j++)
        sum += window[threadIdx.x + j] * taps[j];
    output[base + threadIdx.x] = sum;
}

extern "C" void solve(const float *input, const float *kernel, float *output, int input_size,
                      int kernel_size)
{
    int outputs = input_size - kernel_size + 1;
    size_t bytes = (255 + 2 * kernel_size) * sizeof(float);
    convolve<<<(outputs + 255) / 256, 256, bytes>>>(input, kernel, output, input_size, kernel_size);
}
