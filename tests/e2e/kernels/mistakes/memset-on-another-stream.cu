// The output is cleared on the default stream, for which a non-blocking stream does not wait.
// problem: relu
// expect: wrong_answer
// diagnostic: race
__global__ void copy_positive(const float *input, float *output, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n && input[i] > 0)
        output[i] = input[i]; // here
}

extern "C" void solve(const float *input, float *output, int n)
{
    cudaStream_t stream;
    cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);

#ifdef FIXED
    cudaMemsetAsync(output, 0, n * sizeof(float), stream);
#else
    cudaMemsetAsync(output, 0, n * sizeof(float)); // here
#endif
    copy_positive<<<(n + 255) / 256, 256, 0, stream>>>(input, output, n);

    cudaDeviceSynchronize();
    cudaStreamDestroy(stream);
}
