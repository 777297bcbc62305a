// A block shares a column and adds it up by a tree, so no load or store is coalesced.
#define BLOCK 256

__device__ float block_sum(float value)
{
    __shared__ float partial[BLOCK];

    partial[threadIdx.x] = value;
    __syncthreads();
    for (int s = BLOCK / 2; s > 0; s >>= 1) {
        if (threadIdx.x < s)
            partial[threadIdx.x] += partial[threadIdx.x + s];
        __syncthreads();
    }
    value = partial[0];
    __syncthreads();
    return value;
}

__global__ void normalise(const float *x, const float *gamma, const float *beta, float *y, int N,
                          int C, float eps)
{
    int c = blockIdx.x;
    float sum = 0, squares = 0;

    for (int n = threadIdx.x; n < N; n += BLOCK)
        sum += x[n * C + c];

    float mean = block_sum(sum) / N;

    for (int n = threadIdx.x; n < N; n += BLOCK)
        squares += (x[n * C + c] - mean) * (x[n * C + c] - mean);

    float scale = gamma[c] * rsqrtf(block_sum(squares) / N + eps);
    float shift = beta[c];

    for (int n = threadIdx.x; n < N; n += BLOCK)
        y[n * C + c] = (x[n * C + c] - mean) * scale + shift;
}

extern "C" void solve(const float *input, const float *gamma, const float *beta, float *output,
                      int N, int C, float eps)
{
    normalise<<<C, BLOCK>>>(input, gamma, beta, output, N, C, eps);
}
