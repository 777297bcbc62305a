// Four launches, in which every thread makes its own atomic update of one address.
__device__ int ordered_maximum;
__device__ float total;

// Maps floats to integers of the same order, and back.
__device__ int reorder(int bits)
{
    return bits >= 0 ? bits : bits ^ 0x7fffffff;
}

__device__ float weight(float value)
{
    return expf(value - __int_as_float(reorder(ordered_maximum)));
}

__global__ void reset()
{
    ordered_maximum = INT_MIN;
    total = 0;
}

template <int pass> __global__ void softmax(const float *input, float *output, int N)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;

    if (i >= N)
        return;
    if (pass == 0)
        atomicMax(&ordered_maximum, reorder(__float_as_int(input[i])));
    else if (pass == 1)
        atomicAdd(&total, weight(input[i]));
    else
        output[i] = weight(input[i]) / total;
}

extern "C" void solve(const float *input, float *output, int N)
{
    reset<<<1, 1>>>();
    softmax<0><<<(N + 255) / 256, 256>>>(input, output, N);
    softmax<1><<<(N + 255) / 256, 256>>>(input, output, N);
    softmax<2><<<(N + 255) / 256, 256>>>(input, output, N);
}
