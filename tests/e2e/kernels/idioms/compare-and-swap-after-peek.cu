// Compare-and-swap loops for a float maximum and a double sum each begin with a plain read.
// problem: softmax
struct Totals {
    double sum;
    float peak;
};

__device__ void atomic_max(float *address, float value)
{
    int *bits = (int *)address;
    int seen = *bits;
    while (__int_as_float(seen) < value) {
        int expected = seen;
        seen = atomicCAS(bits, expected, __float_as_int(value));
        if (seen == expected)
            break;
    }
}

__device__ void atomic_add(double *address, double value)
{
    unsigned long long *bits = (unsigned long long *)address;
    unsigned long long seen = *bits, expected;
    do {
        expected = seen;
        seen =
            atomicCAS(bits, expected, __double_as_longlong(__longlong_as_double(expected) + value));
    } while (seen != expected);
}

__global__ void reset(Totals *totals)
{
    totals->sum = 0;
    totals->peak = -INFINITY;
}

__global__ void find_peak(const float *input, Totals *totals, int n)
{
    float peak = -INFINITY;
    for (int i = blockIdx.x * 256 + threadIdx.x; i < n; i += gridDim.x * 256)
        peak = fmaxf(peak, input[i]);
    for (int offset = 16; offset > 0; offset /= 2)
        peak = fmaxf(peak, __shfl_xor_sync(0xffffffff, peak, offset));
    if (threadIdx.x % 32 == 0)
        atomic_max(&totals->peak, peak);
}

__global__ void find_sum(const float *input, Totals *totals, int n)
{
    float sum = 0;
    for (int i = blockIdx.x * 256 + threadIdx.x; i < n; i += gridDim.x * 256)
        sum += expf(input[i] - totals->peak);
    for (int offset = 16; offset > 0; offset /= 2)
        sum += __shfl_xor_sync(0xffffffff, sum, offset);
    if (threadIdx.x % 32 == 0)
        atomic_add(&totals->sum, sum);
}

__global__ void normalize(const float *input, const Totals *totals, float *output, int n)
{
    int i = blockIdx.x * 256 + threadIdx.x;
    if (i < n)
        output[i] = expf(input[i] - totals->peak) / (float)totals->sum;
}

extern "C" void solve(const float *input, float *output, int n)
{
    int blocks = (n + 255) / 256;
    Totals *totals;
    cudaMalloc(&totals, sizeof(Totals));
    reset<<<1, 1>>>(totals);
    find_peak<<<min(blocks, 32), 256>>>(input, totals, n);
    find_sum<<<min(blocks, 32), 256>>>(input, totals, n);
    normalize<<<blocks, 256>>>(input, totals, output, n);
    cudaFree(totals);
}
