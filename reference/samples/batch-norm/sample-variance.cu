// expect: wrong_answer
// Divides the variance by N - 1.
__global__ void kernel(const float *input, const float *gamma, const float *beta, float *output,
                       int N, int C, float eps)
{
    int c = threadIdx.x;
    float mean = 0;
    float variance = 0;

    for (int i = c; i < N * C; i += C)
        mean += input[i] / N;
    for (int i = c; i < N * C; i += C)
        variance += (input[i] - mean) * (input[i] - mean) / max(N - 1, 1);
    for (int i = c; i < N * C; i += C)
        output[i] = gamma[c] * (input[i] - mean) / sqrtf(variance + eps) + beta[c];
}

extern "C" void solve(const float *input, const float *gamma, const float *beta, float *output,
                      int N, int C, float eps)
{
    kernel<<<1, C>>>(input, gamma, beta, output, N, C, eps);
}
