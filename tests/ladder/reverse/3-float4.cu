// A thread swaps two float4s, and the floats within each, when the length lets both be aligned.
constexpr int THREADS = 256;

__device__ float reversed(float value)
{
    return value;
}

__device__ float4 reversed(float4 value)
{
    return make_float4(value.w, value.z, value.y, value.x);
}

template <typename T> __global__ void swap_pairs(T *data, int count)
{
    int i = blockIdx.x * THREADS + threadIdx.x;

    if (i < count / 2) {
        T first = data[i], last = data[count - 1 - i];

        data[i] = reversed(last);
        data[count - 1 - i] = reversed(first);
    }
}

extern "C" void solve(float *data, int N)
{
    if (N % 8 == 0)
        swap_pairs<<<N / 8 / THREADS + 1, THREADS>>>(reinterpret_cast<float4 *>(data), N / 4);
    else
        swap_pairs<<<N / 2 / THREADS + 1, THREADS>>>(data, N);
}
