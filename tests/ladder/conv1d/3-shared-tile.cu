// A block stages the filter, and its stretch of the input with the halo, in dynamic shared memory.
constexpr int THREADS = 256;

__global__ void convolve(const float *input, const float *kernel, float *output, int input_size,
                         int kernel_size)
{
    extern __shared__ float staged[];
    float *filter = staged;
    float *tile = staged + kernel_size;
    int first = blockIdx.x * THREADS;
    float sum = 0;

    for (int j = threadIdx.x; j < kernel_size; j += THREADS)
        filter[j] = kernel[j];
    for (int j = threadIdx.x; j < THREADS + kernel_size - 1; j += THREADS)
        tile[j] = first + j < input_size ? input[first + j] : 0;
    __syncthreads();

    if (first + threadIdx.x > input_size - kernel_size)
        return;
    for (int j = 0; j < kernel_size; j++)
        sum += tile[threadIdx.x + j] * filter[j];
    output[first + threadIdx.x] = sum;
}

extern "C" void solve(const float *input, const float *kernel, float *output, int input_size,
                      int kernel_size)
{
    int blocks = (input_size - kernel_size) / THREADS + 1;
    size_t bytes = (THREADS + 2 * kernel_size - 1) * sizeof(float);

    convolve<<<blocks, THREADS, bytes>>>(input, kernel, output, input_size, kernel_size);
}
