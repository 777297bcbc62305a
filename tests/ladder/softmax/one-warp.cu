// One warp, which reduces with shuffles.
template <bool largest> __device__ float reduce(float value)
{
    for (int offset = 16; offset > 0; offset /= 2) {
        float other = __shfl_xor_sync(0xffffffff, value, offset);

        value = largest ? fmaxf(value, other) : value + other;
    }
    return value;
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
    softmax<<<1, 32>>>(input, output, N);
}
