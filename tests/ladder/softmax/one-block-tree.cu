// One small block, which reduces through a tree in shared memory.
template <bool largest> __device__ float reduce(float value)
{
    __shared__ float values[128];
    int own = threadIdx.x;

    __syncthreads();
    values[own] = value;
    for (int half = 64; half > 0; half /= 2) {
        __syncthreads();
        if (own < half)
            values[own] =
                largest ? fmaxf(values[own], values[own + half]) : values[own] + values[own + half];
    }
    __syncthreads();
    return values[0];
}

__global__ void softmax(const float *input, float *output, int N)
{
    float maximum = -INFINITY;
    float sum = 0;

    for (int i = threadIdx.x; i < N; i += blockDim.x)
        maximum = fmaxf(maximum, input[i]);
    maximum = reduce<true>(maximum);

    for (int i = threadIdx.x; i < N; i += blockDim.x)
        sum += expf(input[i] - maximum);
    sum = reduce<false>(sum);

    for (int i = threadIdx.x; i < N; i += blockDim.x)
        output[i] = expf(input[i] - maximum) / sum;
}

extern "C" void solve(const float *input, float *output, int N)
{
    softmax<<<1, 128>>>(input, output, N);
}
