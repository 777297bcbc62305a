// expect: wrong_answer
// Each thread stages one weight in shared memory, so weights past the block's size are left out.
__global__ void convolve(const float *input, const float *kernel, float *output, int count,
                         int size)
{
    __shared__ float weights[256];
    int i = blockIdx.x * 256 + threadIdx.x;
    float sum = 0;

    if (threadIdx.x < size)
        weights[threadIdx.x] = kernel[threadIdx.x];
    __syncthreads();

    if (i < count) {
        for (int j = 0; j < min(size, 256); j++)
            sum += input[i + j] * weights[j];
        output[i] = sum;
    }
}

extern "C" void solve(const float *input, const float *kernel, float *output, int input_size,
                      int kernel_size)
{
    int count = input_size - kernel_size + 1;

    convolve<<<(count + 255) / 256, 256>>>(input, kernel, output, count, kernel_size);
}
