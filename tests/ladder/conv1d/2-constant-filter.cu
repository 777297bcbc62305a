// The filter is copied to constant memory, where all of a warp reads the same tap at once.
#define MAX_TAPS 2047
#define BLOCK 512

__constant__ float taps[MAX_TAPS];

__global__ void convolve(const float *__restrict__ in, float *__restrict__ out, int n, int k)
{
    int i = blockIdx.x * BLOCK + threadIdx.x;
    float acc = 0;

    if (i >= n)
        return;
#pragma unroll 8
    for (int j = 0; j < k; ++j)
        acc = fmaf(in[i + j], taps[j], acc);
    out[i] = acc;
}

extern "C" void solve(const float *input, const float *kernel, float *output, int input_size,
                      int kernel_size)
{
    int n = input_size - kernel_size + 1;

    cudaMemcpyToSymbol(taps, kernel, kernel_size * sizeof(float), 0, cudaMemcpyDeviceToDevice);
    convolve<<<(n + BLOCK - 1) / BLOCK, BLOCK>>>(input, output, n, kernel_size);
}
