// Small kernels whose accesses are ordered, or not, by their options. In most, thread 0 of the grid
// meets thread n. The tests find lines by the comments at their ends.
#include "options.h"

#define KERNEL(name) \
    extern "C" __global__ void name(int *data, int *flags, int *output, int n, int options)

__device__ int me()
{
    return blockIdx.x * blockDim.x + threadIdx.x;
}

__device__ void order(int options)
{
    if (options & SYNC_WARP)
        __syncwarp();
    if (options & SYNC_BLOCK)
        __syncthreads();
    if (options & FENCE)
        __threadfence();
    if (options & BLOCK_FENCE)
        __threadfence_block();
}

__device__ void await(volatile int *flag)
{
    while (*flag == 0)
        continue;
}

// Two accesses to one place.

KERNEL(write_write)
{
    if (me() == 0)
        data[0] = 1; // first write
    order(options);
    if (me() == n)
        data[0] = 2; // second write
}

KERNEL(write_read)
{
    if (me() == 0)
        data[0] = 1; // write before a read
    order(options);
    if (me() == n)
        output[0] = data[0]; // read after a write
}

KERNEL(read_write)
{
    if (me() == 0)
        output[0] = data[0]; // read before a write
    order(options);
    if (me() == n)
        data[0] = 1; // write after a read
}

KERNEL(read_read)
{
    if (me() == 0 || me() == n)
        data[1 + me()] = output[me()] = data[0];
}

KERNEL(all_write_alike)
{
    output[0] = n;
}

KERNEL(all_write_their_number)
{
    output[0] = me(); // contested
}

KERNEL(add_plainly)
{
    if (me() == 0 || me() == n)
        data[0] += 1; // plain sum
}

KERNEL(volatile_pair)
{
    volatile int *cells = data;

    if (me() == 0)
        cells[0] = 1; // volatile write
    if (me() == n)
        output[0] = cells[0]; // volatile read
}

// Atomics.

KERNEL(clear_then_add)
{
    if (me() == 0)
        data[0] = 0; // clearing
    order(options);
    if (me() == n)
        atomicAdd(data, 5); // adding to the cleared
}

KERNEL(add_then_read)
{
    if (me() == 0)
        atomicAdd(data, 5); // adding to the total
    order(options);
    if (me() == n)
        output[0] = data[0]; // reading the total
}

KERNEL(add_add)
{
    if (me() == 0)
        atomicAdd(data, 5); // wide atomic
    if (me() == n && options & BLOCK_ATOMIC)
        atomicAdd_block(data, 7); // narrow atomic
    else if (me() == n)
        atomicAdd(data, 7);
}

// Flags.

KERNEL(pass_message)
{
    if (me() == 0) {
        data[0] = 1; // message
        order(options);
        *(volatile int *)flags = 1;
    }
    if (me() == n) {
        await(flags);
        output[0] = data[0]; // receipt
    }
}

KERNEL(write_after_fence)
{
    if (me() == 0) {
        data[0] = 1;
        __threadfence();
        data[1] = 2; // afterthought
        *(volatile int *)flags = 1;
    }
    if (me() == n) {
        await(flags);
        output[0] = data[options]; // either word
    }
}

KERNEL(release_acquire)
{
    if (me() == 0) {
        data[0] = 1; // released
        if (options & RELEASE)
            asm volatile("st.release.gpu.b32 [%0], 1;" ::"l"(flags) : "memory");
        else if (options & BLOCK_RELEASE)
            asm volatile("st.release.cta.b32 [%0], 1;" ::"l"(flags) : "memory");
        else
            asm volatile("st.relaxed.gpu.b32 [%0], 1;" ::"l"(flags) : "memory");
    }
    if (me() == n) {
        for (int flag = 0; flag == 0;)
            asm volatile("ld.acquire.gpu.b32 %0, [%1];" : "=r"(flag) : "l"(flags) : "memory");
        output[0] = data[0]; // acquired
    }
}

// Thread 2n reads what thread 0 wrote, and hears of it only through thread n.
KERNEL(relay)
{
    if (me() == 0) {
        data[0] = 1; // start of the chain
        order(options);
        *(volatile int *)flags = 1;
    }
    if (me() == n) {
        await(flags);
        if (options & RELAY_FENCE)
            __threadfence();
        *(volatile int *)(flags + 1) = 1;
    }
    if (me() == 2 * n) {
        await(flags + 1);
        output[0] = data[0]; // end of the chain
    }
}

// Thread n of each block gives its part, and the block that counts last adds the parts up.
KERNEL(last_block_sums)
{
    __shared__ bool is_last;

    if (threadIdx.x == n)
        data[blockIdx.x] = 1 + blockIdx.x; // part
    order(options);
    if (threadIdx.x == 0)
        is_last = atomicAdd(flags, 1) == gridDim.x - 1;
    __syncthreads();

    if (is_last && threadIdx.x < gridDim.x)
        output[threadIdx.x] = data[threadIdx.x]; // gathering
    if (is_last && threadIdx.x == blockDim.x - 1)
        flags[0] = 0;
}

// It takes the block with the highest number to be the last.
KERNEL(highest_block_resets)
{
    if (threadIdx.x == 0)
        atomicAdd(flags, 1); // counting
    __syncthreads();
    if (blockIdx.x == gridDim.x - 1 && threadIdx.x == 0)
        flags[0] = 0; // early reset
}

// Locks.

KERNEL(locked_sum)
{
    if (me() != 0 && me() != n)
        return;

    while (atomicCAS(flags, 0, 1) != 0)
        continue;
    if (options & ENTRY_FENCE)
        __threadfence();
    if (options & ENTRY_BLOCK_FENCE)
        __threadfence_block();

    data[0] += 1; // critical
    order(options);
    atomicExch(flags, 0);
}

// Thread n takes the lock that its options name.
KERNEL(choose_lock)
{
    int *lock = flags + (me() == 0 ? 0 : options);

    if (me() != 0 && me() != n)
        return;

    while (atomicCAS(lock, 0, 1) != 0)
        continue;
    __threadfence();
    data[0] += 1; // under either lock
    __threadfence();
    atomicExch(lock, 0);
}

// Parts of words, and vectors. The options are the index of the second access.

KERNEL(byte_byte)
{
    if (me() == 0)
        ((char *)output)[1] = 1; // first byte
    if (me() == n)
        ((char *)output)[options] = 2; // second byte
}

KERNEL(short_byte)
{
    if (me() == 0)
        ((short *)data)[1] = 0x0101; // upper half
    if (me() == n)
        output[0] = ((char *)data)[options]; // byte of a half
}

KERNEL(vector_word)
{
    if (me() == 0)
        *(int4 *)data = make_int4(1, 2, 3, 4); // vector write
    if (me() == n)
        output[0] = data[options]; // word of a vector
}

KERNEL(word_vector)
{
    if (me() == 0)
        data[options] = 1; // word write
    if (me() == n)
        *(int4 *)output = *(int4 *)data; // vector read
}

KERNEL(long_word)
{
    if (me() == 0)
        atomicAdd((unsigned long long *)data, 1ULL << 32); // long atomic
    if (me() == n)
        output[0] = data[options]; // word of a long
}

// Each thread reads back a byte of a word that its neighbours wrote too.
KERNEL(own_bytes)
{
    ((char *)data)[me()] = me() % 100;
    output[me()] = ((char *)data)[me() + options];
}

// For several launches.

KERNEL(produce)
{
    data[me()] = n + me(); // producing
}

KERNEL(consume)
{
    output[me()] = data[me() ^ n]; // consuming
}

// For the variations.

KERNEL(take_tickets)
{
    if (threadIdx.x % 32 == 0)
        output[atomicAdd(flags, 1)] = me(); // ticket
}

KERNEL(shared_write_read)
{
    __shared__ int cell;

    cell = 7;
    __syncthreads();
    if (me() == 0)
        cell = 1;
    order(options);
    if (me() == n)
        output[0] = cell;
}

KERNEL(shared_write_write)
{
    __shared__ int cell;

    if (me() == 0)
        cell = 1;
    order(options);
    if (me() == n)
        cell = 2;
    __syncthreads();
    output[me()] = cell;
}

KERNEL(shared_clear_then_add)
{
    __shared__ int cell;

    if (me() == 0)
        cell = 0;
    order(options);
    if (me() == n)
        atomicAdd(&cell, 5);
    __syncthreads();
    output[me()] = cell;
}

KERNEL(show_garbage)
{
    __shared__ int cells[4];
    volatile int local[4];
    int unset;

    cells[n] = 0;
    local[n] = 0;
    asm volatile("{ .reg .b32 unset; mov.b32 %0, unset; }" : "=r"(unset));
    output[0] = unset;
    output[1] = cells[options];
    output[2] = local[options];
}

// The first `options` threads store one value, and thread n reads it.
KERNEL(echo_then_read)
{
    if (me() < options)
        data[0] = 5; // echoed write
    asm volatile("" ::: "memory");
    if (me() == n)
        output[0] = data[0]; // read of an echo
}

KERNEL(shared_echo_then_read)
{
    __shared__ int cell;

    if (me() < options)
        cell = n; // shared echo
    asm volatile("" ::: "memory");
    if (me() == n)
        output[0] = cell; // read of a shared echo
}

KERNEL(count_in_volatile)
{
    if (me() < 2)
        ((volatile int *)data)[me() * n] += 1; // volatile count
}

KERNEL(shared_count_in_volatile)
{
    __shared__ volatile int counts[2];

    if (me() < 2)
        counts[me()] = 0;
    __syncthreads();
    if (me() < 2)
        counts[me() * n] += 1; // shared volatile count
}

KERNEL(fetch_total)
{
    if (me() == 0)
        atomicAdd(data, 5); // addition before a fetch
    order(options);
    if (me() == n)
        output[0] = atomicAdd(data, 0); // fetch
}

KERNEL(overwrite_if_larger)
{
    if ((me() == 0 || me() == n) && data[0] < 2000 + me()) // look before an overwrite
        atomicExch(data, 2000 + me());                     // overwrite
}

KERNEL(exchange_then_add)
{
    if (me() == 0)
        atomicExch(flags, 0); // blind exchange
    order(options);
    if (me() == 0 || me() == n)
        atomicAdd(flags, 5); // addition beside an exchange
}

KERNEL(swap_after_look)
{
    if (me() != 0 && me() != n)
        return;

    int seen = data[0]; // first look
    if (options == 0)
        atomicCAS(data, seen, seen + 1); // single swap
    else
        for (int now; (now = atomicCAS(data, seen, seen + 2)) != seen;)
            seen = now;
}

KERNEL(await_real)
{
    volatile float *flag = (volatile float *)flags;

    if (me() == 0) {
        data[0] = 1;
        __threadfence();
        *flag = n;
    }
    if (me() == n) {
        while (*flag != (float)n)
            continue;
        output[0] = data[0];
    }
}

// What each block takes is never given back, so it is no lock.
KERNEL(claim_then_gather)
{
    if (threadIdx.x != 0 || atomicCAS(flags + 1 + blockIdx.x, 0, 1) != 0)
        return;

    data[blockIdx.x] = blockIdx.x;
    __threadfence();
    if (atomicAdd(flags, 1) == gridDim.x - 1)
        output[0] = ((volatile int *)data)[0] + ((volatile int *)data)[gridDim.x - 1];
}

KERNEL(await_other_block)
{
    if (me() == n)
        atomicExch(flags, 1);
    if (me() == options)
        while (atomicAdd(flags, 0) == 0) // endless wait
            continue;
}

// What atomics give back.

KERNEL(count_then_take)
{
    if (me() == 0)
        atomicAdd(flags, 1); // count before a ticket
    order(options);
    if (me() == n)
        output[0] = atomicAdd(flags, 2); // ticket after a count
}

KERNEL(shared_tickets)
{
    __shared__ int next;

    next = 0;
    __syncthreads();
    if (me() == 0 || me() == n)
        output[atomicAdd(&next, 1)] = me(); // shared ticket
}

// With options, the first atomic takes the value out, so that nothing can be lost.
__device__ void add_by_exchange(int *total, int options)
{
    if (options == 0) {
        int seen = atomicAdd(total, 0); // atomic look
        atomicExch(total, seen + 1);    // exchange after a look
        return;
    }
    for (int rest = 1; rest != 0;)
        rest = atomicExch(total, atomicExch(total, 0) + rest);
}

KERNEL(look_then_exchange)
{
    if (me() == 0 || me() == n)
        add_by_exchange(flags, options);
}

KERNEL(shared_look_then_exchange)
{
    __shared__ int total;

    total = 0;
    __syncthreads();
    if (me() == 0 || me() == n)
        add_by_exchange(&total, options);
    __syncthreads();
    flags[0] = total;
}

// An atomic maximum changes nothing if the larger value is there, but would have before.
KERNEL(overwrite_then_raise)
{
    if (me() == 0)
        atomicExch(flags, options);
    if (me() == n)
        output[0] = atomicMax(flags, 5);
}

// Lane n reads what lane 0 wrote. The lanes meet in two groups, `options` and the rest, and then
// in those of flags[0] if that is set.
KERNEL(meet_in_groups)
{
    __shared__ int cell;
    unsigned lane = 1U << threadIdx.x;
    unsigned second = flags[0];

    cell = 0;
    __syncthreads();
    if (me() == 0)
        cell = 1; // write before groups
    __syncwarp(options & lane ? options : ~options);
    if (second & lane)
        __syncwarp(second);
    if (me() == n)
        output[0] = cell; // read after groups
}

// For the advice.

KERNEL(tree_without_barriers)
{
#pragma unroll 1
    for (int step = n; step > 0; step /= 2)
        if (me() < step)
            data[me()] += data[me() + step]; // tree
}

KERNEL(add_beside_atomic)
{
    if (me() == 0)
        atomicAdd(data, 5); // atomic beside a sum
    if (me() == n)
        data[0] += 1; // sum beside an atomic
}

KERNEL(store_to_spare_word)
{
    *(me() < n ? output + me() : flags) = me(); // spare word
}
