// Each thread waits for its own asynchronous copies, then reads those of other warps.
// problem: conv1d
// expect: wrong_answer
// diagnostic: race
#include <cuda_pipeline.h>

__global__ void convolve(const float *input, const float *kernel, float *output, int input_size,
                         int kernel_size)
{
    __shared__ float window[256 + 2046];
    int base = blockIdx.x * 256;
    int width = min(255 + kernel_size, input_size - base);

    for (int j = threadIdx.x; j < width; j += 256)
        __pipeline_memcpy_async(&window[j], &input[base + j], sizeof(float)); // here
    __pipeline_commit();
    __pipeline_wait_prior(0);
#ifdef FIXED
    __syncthreads();
#endif

    if (threadIdx.x + kernel_size > width)
        return;
    float sum = 0;
    for (int j = 0; j < kernel_size; j++)
        sum += window[threadIdx.x + j] * kernel[j]; // here
    output[base + threadIdx.x] = sum;
}

extern "C" void solve(const float *input, const float *kernel, float *output, int input_size,
                      int kernel_size)
{
    int outputs = input_size - kernel_size + 1;
    convolve<<<(outputs + 255) / 256, 256>>>(input, kernel, output, input_size, kernel_size);
}
