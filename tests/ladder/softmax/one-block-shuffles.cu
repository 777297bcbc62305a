// One full block, which reduces with shuffles.
template <bool largest> __device__ float across_warp(float value)
{
    for (int offset = 16; offset > 0; offset /= 2) {
        float other = __shfl_xor_sync(0xffffffff, value, offset);

        value = largest ? fmaxf(value, other) : value + other;
    }
    return value;
}

template <bool largest> __device__ float reduce(float value)
{
    __shared__ float values[32];

    value = across_warp<largest>(value);
    if (threadIdx.x % 32 == 0)
        values[threadIdx.x / 32] = value;
    __syncthreads();
    return across_warp<largest>(values[threadIdx.x % 32]);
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
    softmax<<<1, 1024>>>(input, output, N);
}
