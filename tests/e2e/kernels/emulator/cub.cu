// CUB, against the host's algorithms.
#include <cub/block/block_radix_sort.cuh>
#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/warp/warp_merge_sort.cuh>
#include <cub/warp/warp_reduce.cuh>
#include <cub/warp/warp_scan.cuh>

constexpr int THREADS = 128;
constexpr int ITEMS = 3;

__global__ void sort_and_scan_in_warp(int *values, int *total)
{
    using Sort = cub::WarpMergeSort<int, 1>;
    using Scan = cub::WarpScan<int>;
    using Reduce = cub::WarpReduce<int>;
    __shared__ Sort::TempStorage sorting;
    __shared__ Scan::TempStorage scanning;
    __shared__ Reduce::TempStorage reducing;
    int item[1] = {values[threadIdx.x]};
    int sum = Reduce(reducing).Sum(item[0]);

    Sort(sorting).Sort(item, Ascending());
    Scan(scanning).InclusiveSum(item[0], values[threadIdx.x]);
    if (threadIdx.x == 0)
        *total = sum;
}

__global__ void sort_and_scan_in_block(int *values, int *total)
{
    using Sort = cub::BlockRadixSort<int, THREADS, ITEMS>;
    using Scan = cub::BlockScan<int, THREADS>;
    using Reduce = cub::BlockReduce<int, THREADS>;
    __shared__ Reduce::TempStorage reducing;
    __shared__ union {
        Sort::TempStorage sort;
        Scan::TempStorage scan;
    } storage;
    int items[ITEMS];

    for (int i = 0; i < ITEMS; i++)
        items[i] = values[threadIdx.x * ITEMS + i];

    int sum = Reduce(reducing).Sum(items);
    if (threadIdx.x == 0)
        *total = sum;

    Sort(storage.sort).Sort(items);
    __syncthreads();
    Scan(storage.scan).InclusiveSum(items, items);
    for (int i = 0; i < ITEMS; i++)
        values[threadIdx.x * ITEMS + i] = items[i];
}

static void check_kernel(const char *name, void (*kernel)(int *, int *), int threads, int items)
{
    Array<int> values(threads * items), sum(1);
    std::vector<int> before = fill(values);

    kernel<<<1, threads>>>(values.device, sum.device);
    expect_sorted_sums(name, values, before);
    sum.fetch();
    expect(name, -1, sum[0], std::accumulate(before.begin(), before.end(), 0));
}

// Calls it once to ask for the size of its scratch memory, and once to work.
template <typename Algorithm> static void with_scratch(Algorithm algorithm)
{
    size_t bytes = 0;

    algorithm(nullptr, bytes);
    Array<char> scratch(bytes);
    algorithm(scratch.device, bytes);
    cudaDeviceSynchronize();
}

static void check_device_primitives()
{
    Array<int> values(MANY), sorted(MANY), sum(1);
    std::vector<int> before = fill(values);

    with_scratch([&](void *scratch, size_t &bytes) {
        cub::DeviceReduce::Sum(scratch, bytes, values.device, sum.device, MANY);
    });
    with_scratch([&](void *scratch, size_t &bytes) {
        cub::DeviceRadixSort::SortKeys(scratch, bytes, values.device, sorted.device, MANY);
    });
    with_scratch([&](void *scratch, size_t &bytes) {
        cub::DeviceScan::InclusiveSum(scratch, bytes, sorted.device, values.device, MANY);
    });

    expect_sorted_sums("cub device", values, before);
    sum.fetch();
    expect("cub device", -1, sum[0], std::accumulate(before.begin(), before.end(), 0));
}

static void check_all()
{
    check_kernel("cub warp", sort_and_scan_in_warp, 32, 1);
    check_kernel("cub block", sort_and_scan_in_block, THREADS, ITEMS);
    check_device_primitives();
}
