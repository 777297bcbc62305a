// The load uses the index within the block, so only the first block is right.
// problem: sigmoid
// expect: wrong_answer
// diagnostic: wrong_value
__global__ void sigmoid(const float *input, float *output, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;

#ifdef FIXED
    float value = input[i];
#else
    float value = input[threadIdx.x];
#endif
    output[i] = 1 / (1 + expf(-value)); // here
}

extern "C" void solve(const float *input, float *output, int n)
{
    sigmoid<<<(n + 255) / 256, 256>>>(input, output, n);
}
