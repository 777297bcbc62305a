// Groups that are made at run time, and blocks that wait for earlier blocks.
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cuda/atomic>

namespace cg = cooperative_groups;

constexpr int THREADS = 64;
constexpr int BLOCKS = 24;

struct Grouped {
    int mirrored, odd_rank, label_sum, before_in_half;
};

__global__ void group(const int *values, Grouped *results)
{
    __shared__ int copy[THREADS];
    cg::thread_block block = cg::this_thread_block();
    cg::thread_block_tile<32> warp = cg::tiled_partition<32>(block);
    Grouped &result = results[block.thread_rank()];

    cg::memcpy_async(block, copy, values, sizeof copy);
    cg::wait(block);
    result.mirrored = copy[THREADS - 1 - block.thread_rank()];

    int value = copy[block.thread_rank()];
    cg::coalesced_group odd_or_even = cg::binary_partition(warp, value & 1);
    result.odd_rank = odd_or_even.thread_rank();
    result.label_sum = cg::reduce(cg::labeled_partition(warp, value % 5), value, cg::plus<int>());
    result.before_in_half = cg::exclusive_scan(cg::tiled_partition<16>(warp), value);
}

static void check_groups(Array<int> &values)
{
    Array<Grouped> results(THREADS);

    group<<<1, THREADS>>>(values.device, results.send());
    results.fetch();
    for (int thread = 0; thread < THREADS; thread++) {
        Grouped expected = {values[THREADS - 1 - thread]};

        for (int other = thread / 32 * 32; other < thread / 32 * 32 + 32; other++) {
            expected.odd_rank += other < thread && values[other] % 2 == values[thread] % 2;
            if (values[other] % 5 == values[thread] % 5)
                expected.label_sum += values[other];
            if (other < thread && other / 16 == thread / 16)
                expected.before_in_half += values[other];
        }
        expect("memcpy_async", thread, results[thread].mirrored, expected.mirrored);
        expect("binary_partition", thread, results[thread].odd_rank, expected.odd_rank);
        expect("labeled_partition", thread, results[thread].label_sum, expected.label_sum);
        expect("exclusive_scan", thread, results[thread].before_in_half, expected.before_in_half);
    }
}

// One thread of each group that happens to be together reserves room for all of it.
__global__ void keep_odd(const int *values, int *kept, int *count)
{
    if (values[threadIdx.x] % 2 == 0)
        return;

    cg::coalesced_group active = cg::coalesced_threads();
    int first = 0;
    if (active.thread_rank() == 0)
        first = atomicAdd(count, active.size());
    kept[active.shfl(first, 0) + active.thread_rank()] = values[threadIdx.x];
}

static void check_filter(Array<int> &values)
{
    Array<int> kept(THREADS), count(1);
    int odd_count = 0, missing = 0;

    keep_odd<<<1, THREADS>>>(values.device, kept.send(), count.send());
    kept.fetch();
    count.fetch();
    for (int i = 0; i < THREADS; i++) {
        odd_count += values[i] % 2;
        missing += values[i] % 2 * values[i] - kept[i];
    }
    expect("coalesced count", 0, count[0], odd_count);
    expect("coalesced sum", 0, missing, 0);
}

// Each block waits for the flag of the one before, and adds to its sums.
__global__ void chain(const int *values, int *sums, int *flags)
{
    using Flag = cuda::atomic_ref<int, cuda::thread_scope_device>;
    volatile int *own = sums + blockIdx.x * THREADS + threadIdx.x;

    if (blockIdx.x > 0 && threadIdx.x == 0) {
        while (Flag(flags[blockIdx.x - 1]).load(cuda::memory_order_acquire) == 0) {
        }
    }
    __syncthreads();

    *own = values[threadIdx.x] + (blockIdx.x > 0 ? own[-THREADS] : 0);
    __threadfence();
    __syncthreads();
    if (threadIdx.x == 0)
        Flag(flags[blockIdx.x]).store(1, cuda::memory_order_release);
}

static void check_chain(Array<int> &values)
{
    Array<int> sums(BLOCKS * THREADS), flags(BLOCKS);

    chain<<<BLOCKS, THREADS>>>(values.device, sums.send(), flags.send());
    sums.fetch();
    for (int i = 0; i < BLOCKS * THREADS; i++)
        expect("chained blocks", i, sums[i], (i / THREADS + 1) * values[i % THREADS]);
}

static void check_all()
{
    Array<int> values(THREADS);

    for (int &value : values)
        value = random_word() % 1000;
    values.send();

    check_groups(values);
    check_filter(values);
    check_chain(values);
}
