// CUB's scan makes one pass, in which each block looks back at the totals of those before it.
#include <cub/device/device_scan.cuh>

extern "C" void solve(const float *input, float *output, int N)
{
    void *scratch = nullptr;
    size_t bytes = 0;

    cub::DeviceScan::InclusiveSum(scratch, bytes, input, output, N);
    cudaMalloc(&scratch, bytes);
    cub::DeviceScan::InclusiveSum(scratch, bytes, input, output, N);
    cudaFree(scratch);
}
