// Each thread overwrites an element that its mirror, in another block, may not have read yet.
// problem: reverse
// expect: wrong_answer
// diagnostic: race
__global__ void reverse(const float *source, float *data, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float value = 0;
    if (i < n)
        value = source[n - 1 - i]; // here
    __syncthreads();
    if (i < n)
        data[i] = value; // here
}

extern "C" void solve(float *data, int n)
{
    float *source = data;
#ifdef FIXED
    cudaMalloc(&source, n * sizeof(float));
    cudaMemcpy(source, data, n * sizeof(float), cudaMemcpyDeviceToDevice);
#endif
    reverse<<<(n + 255) / 256, 256>>>(source, data, n);
#ifdef FIXED
    cudaFree(source);
#endif
}
