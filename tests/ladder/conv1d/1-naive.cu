// A thread for each output, which reads both the input and the filter from global memory.
__global__ void convolve(const float *input, const float *kernel, float *output, int outputs,
                         int kernel_size)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;

    if (i < outputs) {
        float sum = 0.0f;

        for (int j = 0; j < kernel_size; j++)
            sum += input[i + j] * kernel[j];
        output[i] = sum;
    }
}

extern "C" void solve(const float *input, const float *kernel, float *output, int input_size,
                      int kernel_size)
{
    int outputs = input_size - kernel_size + 1;

    convolve<<<(outputs + 255) / 256, 256>>>(input, kernel, output, outputs, kernel_size);
}
