// Scratch memory is freed on one stream while a kernel on another may still be reading it.
// problem: relu
// expect: runtime_error
// diagnostic: race

__global__ void clamp(const float *input, float *output, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        output[i] = fmaxf(input[i], 0.0f); // here
}

extern "C" void solve(const float *input, float *output, int n)
{
    cudaStream_t first, second;
    float *scratch;

    cudaStreamCreate(&first);
    cudaStreamCreate(&second);
    cudaMallocAsync(&scratch, n * sizeof(float), first);
    clamp<<<(n + 255) / 256, 256, 0, first>>>(input, scratch, n);
    cudaStreamSynchronize(first);

    clamp<<<(n + 255) / 256, 256, 0, second>>>(scratch, output, n);
#ifdef FIXED
    cudaFreeAsync(scratch, second);
#else
    cudaFreeAsync(scratch, first);
#endif
    cudaStreamDestroy(first);
    cudaStreamDestroy(second);
}
