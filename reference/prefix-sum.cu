// In double precision, rounded to float once. Each block is one warp, and owns a span of the input:
// it first finds its total, and then scans the span, starting from the totals of those before it.
constexpr int WARP = 32;
constexpr int SPAN = 2048;
constexpr unsigned ALL_LANES = 0xffffffff;

__device__ double scan_lanes(double value)
{
    for (int distance = 1; distance < WARP; distance *= 2) {
        double earlier = __shfl_up_sync(ALL_LANES, value, distance);

        if (threadIdx.x >= distance)
            value += earlier;
    }
    return value;
}

__device__ double last_lane(double value)
{
    return __shfl_sync(ALL_LANES, value, WARP - 1);
}

__global__ void total_spans(const float *input, int count, double *totals)
{
    long start = (long)blockIdx.x * SPAN;
    double sum = 0;

    for (long i = start + threadIdx.x; i < start + SPAN && i < count; i += WARP)
        sum += input[i];
    sum = scan_lanes(sum);
    if (threadIdx.x == WARP - 1)
        totals[blockIdx.x] = sum;
}

__global__ void scan_spans(const float *input, float *output, int count, const double *totals)
{
    long start = (long)blockIdx.x * SPAN;
    double carry = 0;

    for (int span = threadIdx.x; span < blockIdx.x; span += WARP)
        carry += totals[span];
    carry = last_lane(scan_lanes(carry));

    for (long first = start; first < start + SPAN && first < count; first += WARP) {
        long i = first + threadIdx.x;
        double sum = carry + scan_lanes(i < count ? input[i] : 0);

        if (i < count)
            output[i] = sum;
        carry = last_lane(sum);
    }
}

extern "C" void solve(const float *input, float *output, int N)
{
    int spans = (N - 1) / SPAN + 1;
    double *totals;

    cudaMalloc(&totals, spans * sizeof *totals);
    total_spans<<<spans, WARP>>>(input, N, totals);
    scan_spans<<<spans, WARP>>>(input, output, N, totals);
    cudaFree(totals);
}
