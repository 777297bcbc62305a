// A thread makes three passes down a column. They are coalesced, but only a few blocks have work.
__global__ void normalise(const float *input, const float *gamma, const float *beta, float *output,
                          int N, int C, float eps)
{
    int c = blockIdx.x * blockDim.x + threadIdx.x;
    float mean = 0.0f;
    float variance = 0.0f;

    if (c >= C)
        return;

    for (int n = 0; n < N; n++)
        mean += input[n * C + c];
    mean /= N;

    for (int n = 0; n < N; n++) {
        float difference = input[n * C + c] - mean;

        variance += difference * difference;
    }
    variance /= N;

    for (int n = 0; n < N; n++)
        output[n * C + c] = gamma[c] * (input[n * C + c] - mean) / sqrtf(variance + eps) + beta[c];
}

extern "C" void solve(const float *input, const float *gamma, const float *beta, float *output,
                      int N, int C, float eps)
{
    normalise<<<(C + 255) / 256, 256>>>(input, gamma, beta, output, N, C, eps);
}
