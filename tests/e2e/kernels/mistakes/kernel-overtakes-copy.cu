// A kernel reads a copy of the data that another stream may still be making.
// problem: reverse
// expect: wrong_answer
// diagnostic: race
__global__ void reverse(const float *copy, float *data, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        data[i] = copy[n - 1 - i]; // here
}

extern "C" void solve(float *data, int n)
{
    cudaStream_t copying, computing;
    cudaStreamCreate(&copying);
    cudaStreamCreate(&computing);
    size_t bytes = n * sizeof(float);
    float *copy;
    cudaMalloc(&copy, bytes);

    cudaMemcpyAsync(copy, data, bytes, cudaMemcpyDeviceToDevice, copying); // here
#ifdef FIXED
    cudaStreamSynchronize(copying);
#endif
    reverse<<<(n + 255) / 256, 256, 0, computing>>>(copy, data, n);

    cudaDeviceSynchronize();
    cudaFree(copy);
    cudaStreamDestroy(copying);
    cudaStreamDestroy(computing);
}
