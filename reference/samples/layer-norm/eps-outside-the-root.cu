// expect: wrong_answer
// Adds eps to the deviation, not to the variance.
__global__ void kernel(const float *input, const float *weight, const float *bias, float *output,
                       int C, float eps)
{
    const float *row = input + blockIdx.x * C;
    float mean = 0;
    float variance = 0;

    for (int c = 0; c < C; c++)
        mean += row[c] / C;
    for (int c = 0; c < C; c++)
        variance += (row[c] - mean) * (row[c] - mean) / C;
    for (int c = threadIdx.x; c < C; c += blockDim.x)
        output[blockIdx.x * C + c] =
            weight[c] * (row[c] - mean) / (sqrtf(variance) + eps) + bias[c];
}

extern "C" void solve(const float *input, const float *weight, const float *bias, float *output,
                      int N, int C, float eps)
{
    kernel<<<N, 32>>>(input, weight, bias, output, C, eps);
}
