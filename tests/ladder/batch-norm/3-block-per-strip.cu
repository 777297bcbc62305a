// A block of 32 by 32 threads owns 32 columns: coalesced and in one launch, but at most 32 blocks.
__global__ void normalise(const float *__restrict__ input, const float *gamma, const float *beta,
                          float *__restrict__ output, int N, int C, float eps)
{
    __shared__ float sums[32][32];
    __shared__ float squares[32][32];
    const int tx = threadIdx.x, ty = threadIdx.y;
    const int c = blockIdx.x * 32 + tx;
    float sum = 0, square = 0;

    if (c < C) {
        for (int n = ty; n < N; n += 32) {
            float v = input[n * C + c];

            sum += v;
            square += v * v;
        }
    }
    sums[ty][tx] = sum;
    squares[ty][tx] = square;
    __syncthreads();
    if (c >= C)
        return;

    sum = square = 0;
    for (int i = 0; i < 32; i++) {
        sum += sums[i][tx];
        square += squares[i][tx];
    }

    const float mean = sum / N;
    const float scale = gamma[c] * rsqrtf(fmaxf(square / N - mean * mean, 0) + eps);
    const float shift = beta[c];

    for (int n = ty; n < N; n += 32)
        output[n * C + c] = (input[n * C + c] - mean) * scale + shift;
}

extern "C" void solve(const float *input, const float *gamma, const float *beta, float *output,
                      int N, int C, float eps)
{
    normalise<<<(C + 31) / 32, dim3(32, 32)>>>(input, gamma, beta, output, N, C, eps);
}
