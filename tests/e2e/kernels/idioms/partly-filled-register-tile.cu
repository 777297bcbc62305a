// The items past the end are never loaded; they are computed on with the rest, but never stored.
// problem: silu
__global__ void silu(const float *input, float *output, int n)
{
    int first = blockIdx.x * 1024 + threadIdx.x;
    float items[4];
#pragma unroll
    for (int j = 0; j < 4; j++)
        if (first + j * 256 < n)
            items[j] = input[first + j * 256];
#pragma unroll
    for (int j = 0; j < 4; j++)
        items[j] /= 1 + expf(-items[j]);
#pragma unroll
    for (int j = 0; j < 4; j++)
        if (first + j * 256 < n)
            output[first + j * 256] = items[j];
}

extern "C" void solve(const float *input, float *output, int n)
{
    silu<<<(n + 1023) / 1024, 256>>>(input, output, n);
}
