// expect: accepted
// One thread for each row, with both sums taken in one pass.
__global__ void kernel(const float *input, const float *weight, const float *bias, float *output,
                       int N, int C, float eps)
{
    int n = blockIdx.x * blockDim.x + threadIdx.x;
    const float *row = input + n * C;
    float sum = 0;
    float squares = 0;

    if (n >= N)
        return;
    for (int c = 0; c < C; c++) {
        sum += row[c];
        squares += row[c] * row[c];
    }

    float mean = sum / C;
    float scale = rsqrtf(squares / C - mean * mean + eps);
    for (int c = 0; c < C; c++)
        output[n * C + c] = (row[c] - mean) * scale * weight[c] + bias[c];
}

extern "C" void solve(const float *input, const float *weight, const float *bias, float *output,
                      int N, int C, float eps)
{
    kernel<<<(N + 63) / 64, 64>>>(input, weight, bias, output, N, C, eps);
}
