// expect: accepted
// One thread for each channel, with both sums taken in one pass.
__global__ void kernel(const float *input, const float *gamma, const float *beta, float *output,
                       int N, int C, float eps)
{
    int c = blockIdx.x * blockDim.x + threadIdx.x;
    float sum = 0;
    float squares = 0;

    if (c >= C)
        return;
    for (int n = 0; n < N; n++) {
        sum += input[n * C + c];
        squares += input[n * C + c] * input[n * C + c];
    }

    float mean = sum / N;
    float scale = gamma[c] * rsqrtf(squares / N - mean * mean + eps);
    for (int n = 0; n < N; n++)
        output[n * C + c] = (input[n * C + c] - mean) * scale + beta[c];
}

extern "C" void solve(const float *input, const float *gamma, const float *beta, float *output,
                      int N, int C, float eps)
{
    kernel<<<(C + 63) / 64, 64>>>(input, gamma, beta, output, N, C, eps);
}
