// A thread makes four neighbouring outputs from a window that slides through its registers, so two
// float4 loads from shared memory feed sixteen multiply-adds.
constexpr int THREADS = 128;
constexpr int SPAN = 4 * THREADS;
constexpr int MOST_TAPS = 2048;

__global__ void convolve(const float *__restrict__ input, const float *__restrict__ kernel,
                         float *__restrict__ output, int input_size, int kernel_size)
{
    __shared__ __align__(16) float filter[MOST_TAPS];
    __shared__ __align__(16) float tile[SPAN + MOST_TAPS];
    const int groups = (kernel_size + 3) / 4;
    const int first = blockIdx.x * SPAN;

    for (int j = threadIdx.x; j < 4 * groups; j += THREADS)
        filter[j] = j < kernel_size ? kernel[j] : 0;
    for (int j = threadIdx.x; j < SPAN + 4 * groups; j += THREADS)
        tile[j] = first + j < input_size ? input[first + j] : 0;
    __syncthreads();

    const float4 *mine = reinterpret_cast<const float4 *>(tile) + threadIdx.x;
    float4 low = mine[0];
    float sums[4] = {};

#pragma unroll 4
    for (int g = 0; g < groups; g++) {
        const float4 high = mine[g + 1];
        const float4 taps = reinterpret_cast<const float4 *>(filter)[g];
        const float window[7] = {low.x, low.y, low.z, low.w, high.x, high.y, high.z};

#pragma unroll
        for (int i = 0; i < 4; i++) {
            sums[i] += window[i] * taps.x;
            sums[i] += window[i + 1] * taps.y;
            sums[i] += window[i + 2] * taps.z;
            sums[i] += window[i + 3] * taps.w;
        }
        low = high;
    }

#pragma unroll
    for (int i = 0; i < 4; i++) {
        const int at = first + 4 * threadIdx.x + i;

        if (at <= input_size - kernel_size)
            output[at] = sums[i];
    }
}

extern "C" void solve(const float *input, const float *kernel, float *output, int input_size,
                      int kernel_size)
{
    convolve<<<(input_size - kernel_size) / SPAN + 1, THREADS>>>(input, kernel, output, input_size,
                                                                 kernel_size);
}
