// A thread passes over its row three times, so a warp's accesses are a whole row apart.
constexpr int THREADS = 256;

__global__ void normalise(const float *input, const float *weight, const float *bias, float *output,
                          int N, int C, float eps)
{
    int row = blockIdx.x * THREADS + threadIdx.x;
    float sum = 0;
    float squares = 0;

    if (row >= N)
        return;
    input += row * C;
    output += row * C;

    for (int i = 0; i < C; i++)
        sum += input[i];

    float mean = sum / C;

    for (int i = 0; i < C; i++)
        squares += (input[i] - mean) * (input[i] - mean);

    float scale = rsqrtf(squares / C + eps);

    for (int i = 0; i < C; i++)
        output[i] = weight[i] * (input[i] - mean) * scale + bias[i];
}

extern "C" void solve(const float *input, const float *weight, const float *bias, float *output,
                      int N, int C, float eps)
{
    normalise<<<(N + THREADS - 1) / THREADS, THREADS>>>(input, weight, bias, output, N, C, eps);
}
