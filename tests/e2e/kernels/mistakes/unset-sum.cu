// The sum of products is never set to zero.
// problem: conv1d
// expect: wrong_answer
// diagnostic: uninitialized
__global__ void convolve(const float *input, const float *kernel, float *output, int outputs,
                         int kernel_size)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= outputs)
        return;

    float sum;
#ifdef FIXED
    sum = 0;
#endif
    for (int j = 0; j < kernel_size; j++)
        sum += input[i + j] * kernel[j]; // here
    output[i] = sum;
}

extern "C" void solve(const float *input, const float *kernel, float *output, int input_size,
                      int kernel_size)
{
    int outputs = input_size - kernel_size + 1;
    convolve<<<(outputs + 255) / 256, 256>>>(input, kernel, output, outputs, kernel_size);
}
