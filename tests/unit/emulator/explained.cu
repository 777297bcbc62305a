// Kernels with one mistake each, and correct kernels that look like them. The tests find lines by
// the comments at their ends.
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cub/block/block_merge_sort.cuh>
#include <cub/block/block_radix_sort.cuh>
#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>
#include <cuda/barrier>
#include <mma.h>

#define THREADS 128
#define KERNEL(name) \
    extern "C" __global__ void name(const float *input, float *output, float *scratch, int n)

// Races.

KERNEL(read_too_early)
{
    __shared__ float tile[THREADS];

    tile[threadIdx.x] = input[threadIdx.x];       // early write
    output[threadIdx.x] = tile[threadIdx.x % 32]; // early read
}

KERNEL(overwrite_too_early)
{
    __shared__ float tile[THREADS];
    float sum = 0;

#pragma unroll 1
    for (int start = 0; start < n; start += THREADS) {
        tile[threadIdx.x] = input[start + threadIdx.x]; // refill
        __syncthreads();
        sum += tile[threadIdx.x ^ 32]; // tile in use
    }
    output[threadIdx.x] = sum;
}

KERNEL(all_write_one_word)
{
    __shared__ float last;

    last = input[threadIdx.x]; // contested
    __syncthreads();
    output[threadIdx.x] = last;
}

KERNEL(trusts_lockstep)
{
    __shared__ float tile[THREADS];

    tile[threadIdx.x] = input[threadIdx.x];      // lane write
    output[threadIdx.x] = tile[threadIdx.x ^ 1]; // lane read
}

KERNEL(counts_before_clearing)
{
    __shared__ int count;

    if (threadIdx.x == 0)
        count = 0; // clearing
    if (threadIdx.x >= 32)
        atomicAdd(&count, 1); // counting
    __syncthreads();
    output[threadIdx.x] = count;
}

KERNEL(barrier_of_others)
{
    __shared__ float tile[THREADS];

    tile[threadIdx.x] = input[threadIdx.x]; // first half
    asm volatile("bar.sync %0, 64;" ::"r"(1 + threadIdx.x / 64) : "memory");
    output[threadIdx.x] = tile[threadIdx.x % 64]; // second half
}

// Uses of what was never written.

KERNEL(reduces_unwritten_tail)
{
    __shared__ float tile[THREADS];

    if (threadIdx.x < n % THREADS)
        tile[threadIdx.x] = input[threadIdx.x];
    __syncthreads();

    for (int distance = THREADS / 2; distance > 0; distance /= 2) {
        if (threadIdx.x < distance)
            tile[threadIdx.x] += tile[threadIdx.x + distance]; // tail
        __syncthreads();
    }
    if (threadIdx.x == 0)
        *output = tile[0]; // total
}

KERNEL(shuffles_unwritten_sums)
{
    __shared__ float of_warp[32];

    if (threadIdx.x % 32 == 0)
        of_warp[threadIdx.x / 32] = input[threadIdx.x];
    __syncthreads();

    float sum = of_warp[threadIdx.x % 32]; // missing warps
    for (int distance = 16; distance > 0; distance /= 2)
        sum += __shfl_down_sync(~0U, sum, distance);
    if (threadIdx.x == 0)
        *output = sum;
}

KERNEL(accumulates_into_output)
{
    output[threadIdx.x] += input[threadIdx.x]; // accumulate
}

KERNEL(adds_to_fresh_scratch)
{
    atomicAdd(scratch + 1, input[threadIdx.x]); // fresh scratch
}

KERNEL(counts_in_fresh_shared)
{
    __shared__ int count;

    output[threadIdx.x] = atomicAdd(&count, 1); // fresh shared
}

KERNEL(branches_on_scratch)
{
    if (((int *)scratch)[threadIdx.x] < 0) // flag
        output[threadIdx.x] = input[threadIdx.x];
}

// Overruns from one shared array into another.

KERNEL(writes_into_next_array)
{
    __shared__ float narrow[THREADS / 2];
    __shared__ float wide[THREADS];

    wide[threadIdx.x] = 1;
    narrow[threadIdx.x] = input[threadIdx.x]; // stray write
    __syncthreads();
    output[threadIdx.x] = narrow[threadIdx.x / 2] * wide[threadIdx.x / 2];
}

KERNEL(reads_from_next_array)
{
    __shared__ float first[THREADS];
    __shared__ float second[THREADS];

    first[threadIdx.x] = input[threadIdx.x];
    second[threadIdx.x] = 2 * input[threadIdx.x];
    __syncthreads();
    output[threadIdx.x] = first[threadIdx.x + 1] * second[threadIdx.x / 2]; // stray read
}

// Correct code.

KERNEL(correct_swapped_arrays)
{
    __shared__ float first[THREADS];
    __shared__ float second[THREADS];
    float *from = first;
    float *to = second;

    from[threadIdx.x] = input[threadIdx.x];
    for (int round = 0; round < n % 7; round++) {
        float *written = to;

        __syncthreads();
        to[threadIdx.x] = from[threadIdx.x ^ 33] + 1;
        to = from;
        from = written;
    }
    output[threadIdx.x] = from[threadIdx.x];
}

KERNEL(correct_volatile_reduction)
{
    __shared__ float tile[THREADS];
    volatile float *cells = tile;

    tile[threadIdx.x] = input[threadIdx.x];
    __syncthreads();
    if (threadIdx.x < 64)
        tile[threadIdx.x] += tile[threadIdx.x + 64];
    __syncthreads();

    for (int distance = 32; threadIdx.x < 32 && distance > 0; distance /= 2)
        cells[threadIdx.x] += cells[threadIdx.x + distance];
    if (threadIdx.x == 0)
        *output = tile[0];
}

KERNEL(correct_syncwarp)
{
    __shared__ float tile[THREADS];

    tile[threadIdx.x] = input[threadIdx.x];
    __syncwarp();
    float other = tile[threadIdx.x ^ 1];
    __syncwarp();
    tile[threadIdx.x] = other;
    __syncwarp();
    output[threadIdx.x] = tile[threadIdx.x ^ 2];
}

KERNEL(correct_same_value)
{
    __shared__ float first;

    first = *input;
    asm volatile("" ::: "memory");
    output[threadIdx.x] = first;
}

KERNEL(correct_bytes)
{
    __shared__ char letters[THREADS];

    letters[threadIdx.x * 5 % THREADS] = threadIdx.x < n ? 'K' : 0;
    __syncthreads();
    output[threadIdx.x] = letters[threadIdx.x];
}

KERNEL(correct_named_barriers)
{
    __shared__ float tile[32];

    if (threadIdx.x < 32) {
        tile[threadIdx.x] = input[threadIdx.x];
        asm volatile("bar.arrive 1, 64;" ::: "memory");
    } else if (threadIdx.x < 64) {
        asm volatile("bar.sync 1, 64;\n bar.arrive 2, 64;" ::: "memory");
    } else if (threadIdx.x < 96) {
        asm volatile("bar.sync 2, 64;" ::: "memory");
        output[threadIdx.x] = tile[threadIdx.x % 32];
    }
}

KERNEL(correct_lock)
{
    __shared__ int lock;
    __shared__ float sum;

    if (threadIdx.x == 0) {
        lock = 0;
        sum = 0;
    }
    __syncthreads();

    while (atomicCAS(&lock, 0, 1) != 0)
        continue;
    __threadfence_block();
    sum += input[threadIdx.x];
    __threadfence_block();
    atomicExch(&lock, 0);

    __syncthreads();
    output[threadIdx.x] = sum;
}

KERNEL(correct_flag)
{
    __shared__ int ready;
    __shared__ float message;
    cuda::atomic_ref<int, cuda::thread_scope_block> flag(ready);

    ready = 0;
    __syncthreads();
    if (threadIdx.x == THREADS - 1) {
        message = *input;
        flag.store(1, cuda::memory_order_release);
    }
    while (!flag.load(cuda::memory_order_acquire))
        continue;
    output[threadIdx.x] = message;
}

KERNEL(correct_atomic_maximum)
{
    __shared__ int top;

    top = 0;
    __syncthreads();

    int mine = __float_as_int(fabsf(input[threadIdx.x]));
    for (int seen = top; seen < mine;)
        seen = atomicCAS(&top, seen, mine);
    __syncthreads();
    output[threadIdx.x] = __int_as_float(top);
}

KERNEL(correct_mbarrier)
{
#pragma nv_diag_suppress static_var_with_dynamic_init
    __shared__ cuda::barrier<cuda::thread_scope_block> barrier;
    __shared__ alignas(16) float tile[THREADS];
    auto block = cooperative_groups::this_thread_block();

    if (threadIdx.x == 0)
        init(&barrier, THREADS);
    block.sync();

    for (int start = 0; start < n; start += THREADS) {
        cuda::memcpy_async(block, tile, input + start, sizeof tile, barrier);
        barrier.arrive_and_wait();
        output[start + threadIdx.x] = tile[THREADS - 1 - threadIdx.x];
        barrier.arrive_and_wait();
    }
}

KERNEL(correct_tiles_of_two_warps)
{
    auto tile = cooperative_groups::tiled_partition<64>(cooperative_groups::this_thread_block());
    __shared__ float cells[THREADS];

    cells[threadIdx.x] = input[threadIdx.x];
    tile.sync();
    output[threadIdx.x] = cells[threadIdx.x ^ 32];
}

KERNEL(correct_async_copy)
{
    __shared__ alignas(16) float tile[THREADS];
    auto block = cooperative_groups::this_thread_block();

    cooperative_groups::memcpy_async(block, tile, input, sizeof tile);
    cooperative_groups::wait(block);
    output[threadIdx.x] = tile[THREADS - 1 - threadIdx.x];
}

KERNEL(correct_tensor_cores)
{
    using namespace nvcuda::wmma;
    __shared__ alignas(32) half factors[16 * 16];
    __shared__ alignas(32) float products[THREADS / 32][16 * 16];
    fragment<matrix_a, 16, 16, 16, half, row_major> a;
    fragment<matrix_b, 16, 16, 16, half, row_major> b;
    fragment<accumulator, 16, 16, 16, float> c;

    for (int i = threadIdx.x; i < 16 * 16; i += THREADS)
        factors[i] = input[i];
    __syncthreads();

    fill_fragment(c, 0);
    load_matrix_sync(a, factors, 16);
    load_matrix_sync(b, factors, 16);
    mma_sync(c, a, b, c);
    store_matrix_sync(products[threadIdx.x / 32], c, 16, mem_row_major);
    output[threadIdx.x] = products[threadIdx.x / 32][threadIdx.x];
}

// The unwritten tail is summed too, but only into elements that are never stored.
KERNEL(correct_discarded_tail)
{
    __shared__ float tile[THREADS];
    bool is_inside = threadIdx.x < n % THREADS;

    if (is_inside)
        tile[threadIdx.x] = input[threadIdx.x];
    for (int distance = 1; distance < THREADS; distance *= 2) {
        __syncthreads();
        float before = threadIdx.x >= distance ? tile[threadIdx.x - distance] : 0;
        __syncthreads();
        tile[threadIdx.x] += before;
    }
    output[threadIdx.x] = is_inside ? tile[threadIdx.x] : 0;
}

KERNEL(correct_padding)
{
    float4 *points = (float4 *)scratch;

    points[threadIdx.x].x = input[threadIdx.x];
    points[threadIdx.x].w = 1;
    __syncthreads();

    float4 point = points[threadIdx.x ^ 32];
    points[THREADS + threadIdx.x] = point;
    output[threadIdx.x] = point.x * point.w;
}

KERNEL(correct_library)
{
    using Reduce = cub::BlockReduce<float, THREADS, cub::BLOCK_REDUCE_RAKING>;
    using Scan = cub::BlockScan<float, THREADS>;
    using RadixSort = cub::BlockRadixSort<float, THREADS, 2>;
    using MergeSort = cub::BlockMergeSort<float, THREADS, 2>;
    __shared__ Reduce::TempStorage for_reduce;
    __shared__ Scan::TempStorage for_scan;
    __shared__ RadixSort::TempStorage for_radix_sort;
    __shared__ MergeSort::TempStorage for_merge_sort;
    float keys[2] = {input[threadIdx.x], input[THREADS + threadIdx.x]};

    float sum = Reduce(for_reduce).Sum(keys[0], n % THREADS);
    RadixSort(for_radix_sort).Sort(keys);
    Scan(for_scan).InclusiveSum(keys, keys);
    MergeSort(for_merge_sort)
        .Sort(
            keys, [](float a, float b) { return a < b; }, n % THREADS, 1e30f);
    if (threadIdx.x < n % THREADS / 2)
        output[threadIdx.x] = keys[0] + (threadIdx.x == 0 ? sum : 0);
}

// Slow code, and its quick counterparts.

KERNEL(divides_in_double)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;

    output[i] = 1.0 / (input[i] + 0.1); // double
}

KERNEL(takes_huge_sines)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;

    output[i] = sinf(input[i] * 1e20f);
}

KERNEL(transposes_directly)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float value = input[i];

    output[i % n * n + i / n] = value; // scattered
}

template <int PITCH> __device__ void transpose_tile(const float *input, float *output)
{
    __shared__ float tile[32][PITCH];
    int i = blockIdx.x * blockDim.x + threadIdx.x;

    tile[threadIdx.x / 32][threadIdx.x % 32] = input[i];
    __syncthreads();
    output[i] = tile[threadIdx.x % 32][threadIdx.x / 32]; // column
}

KERNEL(transposes_square_tiles)
{
    transpose_tile<32>(input, output);
}

KERNEL(transposes_padded_tiles)
{
    transpose_tile<33>(input, output);
}

KERNEL(works_in_one_lane)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float value = input[i];

    // clang-format off
    for (int k = 0; i % 32 == 0 && k < n; k++) value = value * value + 0.1f; // lonely
    // clang-format on
    output[i] = value;
}

KERNEL(copies)
{
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        output[i] = input[i];
}
