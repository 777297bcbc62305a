// CUB's radix sort takes eight bits in each pass.
#include <cub/device/device_radix_sort.cuh>

extern "C" void solve(float *data, int N)
{
    void *scratch = nullptr;
    size_t bytes = 0;
    float *other;

    cudaMalloc(&other, N * sizeof(float));

    cub::DoubleBuffer<float> keys(data, other);

    cub::DeviceRadixSort::SortKeys(scratch, bytes, keys, N);
    cudaMalloc(&scratch, bytes);
    cub::DeviceRadixSort::SortKeys(scratch, bytes, keys, N);
    if (keys.Current() != data)
        cudaMemcpy(data, other, N * sizeof(float), cudaMemcpyDeviceToDevice);
    cudaFree(scratch);
    cudaFree(other);
}
