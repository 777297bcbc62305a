// CUB and Thrust, against the host's algorithms.
#include <algorithm>
#include <cub/block/block_radix_sort.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/device/device_reduce.cuh>
#include <numeric>
#include <thrust/execution_policy.h>
#include <thrust/scan.h>
#include <thrust/sort.h>

constexpr int THREADS = 128;
constexpr int ITEMS = 3;

__global__ void sort_and_scan(int *values)
{
    using Sort = cub::BlockRadixSort<int, THREADS, ITEMS>;
    using Scan = cub::BlockScan<int, THREADS>;
    __shared__ union {
        Sort::TempStorage sort;
        Scan::TempStorage scan;
    } storage;
    int items[ITEMS];

    for (int i = 0; i < ITEMS; i++)
        items[i] = values[threadIdx.x * ITEMS + i];
    Sort(storage.sort).Sort(items);
    __syncthreads();
    Scan(storage.scan).InclusiveSum(items, items);
    for (int i = 0; i < ITEMS; i++)
        values[threadIdx.x * ITEMS + i] = items[i];
}

static std::vector<int> fill(Array<int> &values)
{
    for (int &value : values)
        value = (int)(random_word() % 2001) - 1000;
    values.send();
    return values;
}

static void expect_sorted_sums(const char *name, Array<int> &values, std::vector<int> expected)
{
    std::sort(expected.begin(), expected.end());
    std::partial_sum(expected.begin(), expected.end(), expected.begin());
    values.fetch();
    for (size_t i = 0; i < values.size(); i++)
        expect(name, i, values[i], expected[i]);
}

static void check_all()
{
    Array<int> few(THREADS * ITEMS), many(20001), sum(1);
    std::vector<int> few_before = fill(few), many_before = fill(many);
    size_t bytes = 0;

    sort_and_scan<<<1, THREADS>>>(few.device);
    expect_sorted_sums("cub block", few, few_before);

    cub::DeviceReduce::Sum(nullptr, bytes, many.device, sum.device, many.size());
    Array<char> scratch(bytes);
    cub::DeviceReduce::Sum(scratch.device, bytes, many.device, sum.device, many.size());
    sum.fetch();
    expect("cub sum", 0, sum[0], std::accumulate(many.begin(), many.end(), 0));

    thrust::sort(thrust::device, many.device, many.device + many.size());
    thrust::inclusive_scan(thrust::device, many.device, many.device + many.size(), many.device);
    expect_sorted_sums("thrust", many, many_before);
}
