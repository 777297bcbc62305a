// Threads that work together: warp instructions, barriers, atomics, locks and cooperative groups.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cuda_fp16.h>

namespace cg = cooperative_groups;

constexpr int THREADS = 128;

struct Exchanged {
    int up, down, butterfly, indexed, sum, of_tile, scanned, of_two_warps, among_odd, counted, any;
    unsigned ballot, matching;
};

__global__ void exchange(const int *values, Exchanged *results)
{
    int value = values[threadIdx.x];
    Exchanged &result = results[threadIdx.x];
    auto tile = cg::tiled_partition<8>(cg::this_thread_block());

    result.up = __shfl_up_sync(~0u, value, 3, 16);
    result.down = __shfl_down_sync(~0u, value, 5);
    result.butterfly = __shfl_xor_sync(~0u, (long long)value << 32, 9) >> 32;
    result.indexed = __shfl_sync(~0u, value, value, 8);
    result.sum = __reduce_add_sync(~0u, value);
    result.ballot = __ballot_sync(~0u, value & 1);
    result.matching = __match_any_sync(~0u, value % 4);
    result.of_tile = cg::reduce(tile, value, cg::greater<int>());
    result.of_two_warps =
        cg::reduce(cg::tiled_partition<64>(cg::this_thread_block()), value, cg::plus<int>());
    result.scanned = cg::inclusive_scan(tile, value);
    if (value & 1)
        result.among_odd = __reduce_min_sync(result.ballot, value);
    result.counted = __syncthreads_count(value > 500);
    result.any = __syncthreads_or(threadIdx.x == 77) + 2 * __syncthreads_and(threadIdx.x != 77);
}

static Exchanged exchange_on_host(const std::vector<int> &values, int thread)
{
    const int *warp = &values[thread / 32 * 32];
    int lane = thread % 32;
    Exchanged result = {warp[lane % 16 >= 3 ? lane - 3 : lane], warp[lane < 27 ? lane + 5 : lane],
                        warp[lane ^ 9], warp[lane / 8 * 8 + warp[lane] % 8]};

    result.among_odd = warp[lane] & 1 ? warp[lane] : 0;
    for (int other = 0; other < 32; other++) {
        result.sum += warp[other];
        result.ballot |= (unsigned)(warp[other] & 1) << other;
        result.matching |= (unsigned)(warp[other] % 4 == warp[lane] % 4) << other;
        if (warp[other] & 1)
            result.among_odd = std::min(result.among_odd, warp[other]);
        if (other / 8 == lane / 8) {
            result.of_tile = std::max(result.of_tile, warp[other]);
            result.scanned += other <= lane ? warp[other] : 0;
        }
    }
    for (int other = 0; other < 64; other++)
        result.of_two_warps += values[thread / 64 * 64 + other];
    for (int value : values)
        result.counted += value > 500;
    result.any = 1;
    return result;
}

static void check_exchanges(Array<int> &values)
{
    Array<Exchanged> results(THREADS);

    exchange<<<1, THREADS>>>(values.send(), results.send());
    results.fetch();
    for (int thread = 0; thread < THREADS; thread++) {
        Exchanged expected = exchange_on_host(values, thread);

        for (int field = 0; field < sizeof expected / sizeof(int); field++)
            expect("thread * 100 + field of Exchanged", thread * 100 + field,
                   ((int *)&results[thread])[field], ((int *)&expected)[field]);
    }
}

// The last warp's steps rely on its lanes running in lockstep.
__global__ void classic_reduction(const int *values, int *total)
{
    __shared__ volatile int partial[THREADS];
    int thread = threadIdx.x;

    partial[thread] = values[thread];
    __syncthreads();
    if (thread < 64)
        partial[thread] += partial[thread + 64];
    __syncthreads();

    if (thread < 32) {
        for (int distance = 32; distance > 0; distance /= 2)
            partial[thread] += partial[thread + distance];
    }
    if (thread == 0)
        *total = partial[0];
}

__global__ void locked_sum(const int *values, int *lock, volatile int *total)
{
    while (atomicCAS(lock, 0, 1) != 0) {
    }
    __threadfence();
    *total += values[threadIdx.x];
    __threadfence();
    atomicExch(lock, 0);
}

// Each thread waits for the next one, so the first to run is the last to finish.
__global__ void relay(const int *values, int *total)
{
    __shared__ volatile int turn;
    __shared__ volatile int sum;

    if (threadIdx.x == 0) {
        turn = THREADS - 1;
        sum = 0;
    }
    __syncthreads();

    while (turn != threadIdx.x) {
    }
    sum += values[threadIdx.x];
    __threadfence_block();
    turn = threadIdx.x - 1;

    __syncthreads();
    *total = sum;
}

static void check_sums(Array<int> &values)
{
    Array<int> totals(4);
    int *on_device = totals.send();
    int expected = 0;

    classic_reduction<<<1, THREADS>>>(values.device, on_device);
    locked_sum<<<2, THREADS>>>(values.device, on_device + 3, on_device + 1);
    relay<<<1, THREADS>>>(values.device, on_device + 2);
    totals.fetch();

    for (int value : values)
        expected += value;
    expect("classic reduction", 0, totals[0], expected);
    expect("locked sum", 0, totals[1], 2 * expected);
    expect("relay", 0, totals[2], expected);
}

struct Totals {
    unsigned long long wide;
    double real;
    float single;
    int least, most, bits, histogram[4];
    unsigned wrapped;
    __half2 halves;
};

__global__ void accumulate(const int *values, Totals *totals)
{
    __shared__ int histogram[4];
    int value = values[threadIdx.x];

    if (threadIdx.x < 4)
        histogram[threadIdx.x] = 0;
    __syncthreads();

    atomicAdd(&histogram[value % 4], 1);
    atomicAdd(&totals->wide, (unsigned long long)value << 30);
    atomicAdd(&totals->real, value / 8.0);
    atomicAdd(&totals->single, value / 4.0f);
    atomicAdd(&totals->halves, __floats2half2_rn(1, 2));
    atomicMin(&totals->least, -value);
    atomicMax(&totals->most, value);
    atomicXor(&totals->bits, value);
    atomicInc(&totals->wrapped, 9);

    __syncthreads();
    if (threadIdx.x < 4)
        atomicAdd(&totals->histogram[threadIdx.x], histogram[threadIdx.x]);
}

static void check_atomics(Array<int> &values)
{
    constexpr int BLOCKS = 3;
    Array<Totals> totals(1);
    int sum = 0, most = 0, bits = 0, histogram[4] = {};

    accumulate<<<BLOCKS, THREADS>>>(values.device, totals.send());
    totals.fetch();
    for (int value : values) {
        sum += BLOCKS * value;
        most = std::max(most, value);
        bits ^= value;
        histogram[value % 4] += BLOCKS;
    }

    expect("64-bit atomicAdd", 0, totals[0].wide, ldexp(sum, 30));
    expect("double atomicAdd", 0, totals[0].real, sum / 8.0);
    expect("float atomicAdd", 0, totals[0].single, sum / 4.0);
    expect("half2 atomicAdd", 0, __high2float(totals[0].halves), 2 * BLOCKS * THREADS);
    expect("atomicMin", 0, totals[0].least, -most);
    expect("atomicMax", 0, totals[0].most, most);
    expect("atomicXor", 0, totals[0].bits, bits);
    expect("atomicInc", 0, totals[0].wrapped, BLOCKS * THREADS % 10);
    for (int i = 0; i < 4; i++)
        expect("histogram", i, totals[0].histogram[i], histogram[i]);
}

static void check_all()
{
    Array<int> values(THREADS);

    for (int &value : values)
        value = random_word() % 1000;

    check_exchanges(values);
    check_sums(values);
    check_atomics(values);
}
