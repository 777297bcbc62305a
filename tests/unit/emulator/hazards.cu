// Kernels that make a mistake if `is_wrong` is set, and kernels whose wrong outputs are traced. The
// tests find lines by the comments at their ends.
#define THREADS 64
#define KERNEL(name) \
    extern "C" __global__ void name(int *data, int *flags, int *output, int n, int is_wrong)

// The compiler would fold a variable that it can see is never set.
__device__ int unset()
{
    int value;

    asm volatile("{ .reg .b32 unset; mov.b32 %0, unset; }" : "=r"(value));
    return value;
}

__device__ int zero_unless(int is_wrong)
{
    return is_wrong ? unset() : 0;
}

// Values that were never set.

KERNEL(sums_from_unset)
{
    int sum = zero_unless(is_wrong);

#pragma unroll 1
    for (int i = 0; i < n; i++)
        sum += data[i];        // summing
    output[threadIdx.x] = sum; // storing the sum
}

KERNEL(sets_in_some_lanes)
{
    int value = unset();

    if (threadIdx.x < n)
        value = data[threadIdx.x];
    if (threadIdx.x < n || is_wrong)
        output[threadIdx.x] = value; // unset lanes
}

KERNEL(indexes_by_unset)
{
    output[threadIdx.x] = data[zero_unless(is_wrong) & n]; // unset index
}

KERNEL(adds_unset)
{
    atomicAdd(data, zero_unless(is_wrong)); // unset addend
}

KERNEL(masks_unset_away)
{
    output[threadIdx.x] = unset() & is_wrong; // masked
}

KERNEL(shuffles_unset)
{
    int value = threadIdx.x % 32 == 0 ? data[0] : unset();

    output[threadIdx.x] = __shfl_sync(~0U, value, is_wrong); // shuffled
}

KERNEL(shares_unset)
{
    __shared__ int cells[THREADS];

    cells[threadIdx.x] = threadIdx.x == n ? zero_unless(is_wrong) : 1;
    __syncthreads();
    output[threadIdx.x] = cells[threadIdx.x ^ 32]; // through shared memory
}

KERNEL(reads_local_array)
{
    int cells[16];

#pragma unroll 1
    for (int i = 0; i < n; i++)
        cells[i] = data[i];
    output[threadIdx.x] = cells[threadIdx.x % (n + is_wrong)]; // local element
}

__device__ __noinline__ int triple(int value)
{
    return 3 * value; // in the callee
}

KERNEL(passes_unset)
{
    output[threadIdx.x] = triple(zero_unless(is_wrong));
}

__device__ __noinline__ int look_up(const int *data, int is_missing)
{
    return is_missing ? unset() : data[0];
}

KERNEL(gets_unset_back)
{
    output[threadIdx.x] = look_up(data, is_wrong) + n; // in the caller
}

#define MULTIPLY_ADD(sums, factor)                                                       \
    asm("mma.sync.aligned.m8n8k16.row.col.s32.s8.s8.s32 {%0, %1}, {%2}, {%2}, {%0, %1};" \
        : "+r"(sums[0]), "+r"(sums[1])                                                   \
        : "r"(factor))

KERNEL(multiplies_into_unset)
{
    int sums[2] = {zero_unless(is_wrong), zero_unless(is_wrong)};

    MULTIPLY_ADD(sums, n); // product
    output[threadIdx.x] = sums[0] + sums[1];
}

// Asynchronous copies.

#define COPY(to, from)                                                                           \
    asm volatile("cp.async.ca.shared.global [%0], [%1], 4;" ::"l"(__cvta_generic_to_shared(to)), \
                 "l"(from)                                                                       \
                 : "memory")
#define COMMIT() asm volatile("cp.async.commit_group;" ::: "memory")
#define WAIT(kept) asm volatile("cp.async.wait_group " #kept ";" ::: "memory")
#define WAIT_ALL() asm volatile("cp.async.wait_all;" ::: "memory")

// Each stage starts as zeros, so that a read that comes too early finds nothing unset.
__device__ int *cleared_stage(int stage)
{
    __shared__ int stages[2][THREADS];

    stages[stage][threadIdx.x] = 0;
    __syncthreads();
    return stages[stage];
}

KERNEL(forgets_to_wait)
{
    int *stage = cleared_stage(0);

    COPY(stage + threadIdx.x, data + threadIdx.x); // unawaited copy
    COMMIT();
    if (!is_wrong)
        WAIT(0);
    output[threadIdx.x] = stage[threadIdx.x]; // read with no wait
}

// With n set, it waits in the way that needs no commit.
KERNEL(forgets_to_commit)
{
    int *stage = cleared_stage(0);

    COPY(stage + threadIdx.x, data + threadIdx.x); // uncommitted copy
    if (!is_wrong)
        COMMIT();
    if (n)
        WAIT_ALL();
    WAIT(0);
    output[threadIdx.x] = stage[threadIdx.x]; // read with no commit
}

// With n set, an empty group follows the two.
KERNEL(keeps_newest_group)
{
    int *older = cleared_stage(0);
    int *newer = cleared_stage(1);

    COPY(older + threadIdx.x, data + threadIdx.x);
    COMMIT();
    COPY(newer + threadIdx.x, data + THREADS + threadIdx.x); // newest copy
    COMMIT();
    if (n)
        COMMIT();
    WAIT(1);
    output[threadIdx.x] = (is_wrong ? newer : older)[threadIdx.x]; // read of a stage
}

KERNEL(reads_copy_of_another)
{
    int *stage = cleared_stage(0);

    COPY(stage + threadIdx.x, data + threadIdx.x); // copy of another
    WAIT_ALL();
    if (!is_wrong)
        __syncthreads();
    if (threadIdx.x >= 32)
        output[threadIdx.x] = stage[threadIdx.x - 32]; // read with no barrier
}

KERNEL(copies_short)
{
    __shared__ int4 cells;

    asm volatile(
        "cp.async.cg.shared.global [%0], [%1], 16, %2;" ::"l"(__cvta_generic_to_shared(&cells)),
        "l"(data), "r"(n)
        : "memory");
    WAIT_ALL();
    *(int4 *)output = cells;
}

// It begins n copies before it waits for any.
KERNEL(copies_many)
{
    __shared__ int cells[1024];

#pragma unroll 1
    for (int i = 0; i < n; i++)
        COPY(cells + i, data + i);
    WAIT_ALL();
#pragma unroll 1
    for (int i = 0; i < n; i++)
        output[i] = cells[i];
}

// Barriers and masks.

KERNEL(skips_barrier)
{
    if (threadIdx.x < n || !is_wrong) {
        data[threadIdx.x] = 1;
        __syncthreads(); // partial barrier
    }
    if (threadIdx.x % 2 == 0)
        output[threadIdx.x] = 1;
}

KERNEL(stores_and_returns)
{
    if (threadIdx.x >= n) {
        output[threadIdx.x] = 0;
        return;
    }

    data[threadIdx.x] = threadIdx.x;
    __syncthreads();
    output[threadIdx.x] = data[n - 1 - threadIdx.x];
}

KERNEL(returns_early)
{
    if (threadIdx.x >= n)
        return;

    data[threadIdx.x] = threadIdx.x;
    __syncthreads();
    if (threadIdx.x % 2 == 0)
        output[threadIdx.x] = data[n - 1 - threadIdx.x];
}

KERNEL(splits_barrier)
{
    if ((is_wrong ? threadIdx.x : blockIdx.x) < n) {
        data[threadIdx.x] = 1;
        __syncthreads(); // one barrier
        output[threadIdx.x] = n;
    } else {
        flags[threadIdx.x] = 2;
        __syncthreads(); // another barrier
        atomicExch(output + threadIdx.x, 3);
    }
}

KERNEL(omits_caller)
{
    if (threadIdx.x % 32 < 16 + is_wrong)
        output[threadIdx.x] = __ballot_sync(0xffff, threadIdx.x % 2); // narrow mask
}

KERNEL(names_waiting_lanes)
{
    if (threadIdx.x % 32 < 16)
        output[threadIdx.x] = __ballot_sync(is_wrong ? ~0U : 0xffff, 1); // wide mask
    __syncthreads();
}

KERNEL(shuffles_from_exited)
{
    if (threadIdx.x >= n)
        return;

    int next = __shfl_down_sync(~0U, data[threadIdx.x], 1); // absent lane
    if (threadIdx.x + 1 < n || is_wrong)
        output[threadIdx.x] = next; // use of the absent
}

// Indexes that leave the buffer.

KERNEL(overflows_index)
{
    int start = (int)(blockIdx.x & 2) * n; // overflowing product

    output[threadIdx.x] = data[start];
}

KERNEL(looks_behind)
{
    if (threadIdx.x >= n || is_wrong)
        output[threadIdx.x] = data[threadIdx.x - n]; // unsigned difference
}

KERNEL(overflows_data)
{
    if (data[threadIdx.x] * n < 0)
        output[threadIdx.x] = 1;
}

KERNEL(strays_beside_a_hash)
{
    int hash = (threadIdx.x + 5) * 0x61c88647;

    output[threadIdx.x] = data[n + (hash >> 8 & 15)]; // access by a hash
}

KERNEL(overflows_condition)
{
    if ((int)blockIdx.x * n >= 0) // overflowing test
        output[blockIdx.x] = 1;
}

// Outputs to trace.

KERNEL(fills)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;

    if (i != n)
        output[i] = i; // filling
}

KERNEL(fills_rows)
{
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    int column = blockIdx.x * blockDim.x + threadIdx.x;

    output[row * n + column] = 1; // filling rows
}

KERNEL(counts)
{
    atomicAdd(output + threadIdx.x % 4, n); // counting
}

// Blocks lie n elements apart along x, and `is_wrong` apart along y.
KERNEL(fills_spaced)
{
    int i = blockIdx.y * is_wrong + blockIdx.x * n + threadIdx.x;

    output[i] = i;
}

KERNEL(fills_in_steps)
{
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < 4096; i += n)
        output[i] = i;
}
