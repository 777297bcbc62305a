// Kernels that each strain one resource of a card. Their buffers hold zeros, so a store under a
// test of the sum never happens: it keeps the work from being optimised out.
#pragma once

#include <cstdint>
#include <cuda_fp16.h>

static __device__ uint32_t thread_number()
{
    return blockIdx.x * blockDim.x + threadIdx.x;
}

static __device__ uint32_t scramble(uint32_t value)
{
    value *= 0x9e3779b1;
    return (value ^ value >> 15) * 0x85ebca6b >> 7;
}

static __device__ float first_word(float value)
{
    return value;
}

static __device__ float first_word(float2 value)
{
    return value.x + value.y;
}

static __device__ float first_word(float4 value)
{
    return value.x + value.y + value.z + value.w;
}

static __global__ void nothing()
{
}

// One element for each thread.
template <typename T> __global__ void read_once(T *data)
{
    if (first_word(data[thread_number()]) != 0)
        *data = T{};
}

template <typename T> __global__ void write_once(T *data)
{
    data[thread_number()] = T{};
}

template <typename T> __global__ void copy_once(T *to, const T *from)
{
    to[thread_number()] = from[thread_number()];
}

// Each thread reads `passes` elements past the L1 cache. Lanes lie `stride` elements apart, and
// `mask` keeps them within a buffer.
template <typename T> __global__ void read_around(T *data, uint32_t mask, int stride, int passes)
{
    uint32_t at = thread_number() * stride;
    float sum = 0;

#pragma unroll 8
    for (int pass = 0; pass < passes; pass++, at += gridDim.x * blockDim.x * stride + 32)
        sum += first_word(__ldcg(&data[at & mask]));
    if (sum != 0)
        *data = T{};
}

template <typename T> __global__ void write_around(T *data, uint32_t mask, int stride, int passes)
{
    uint32_t at = thread_number() * stride;

#pragma unroll 8
    for (int pass = 0; pass < passes; pass++, at += gridDim.x * blockDim.x * stride + 32)
        data[at & mask] = T{};
}

// Loads that hit the L1 cache. Groups of `group` lanes share an element, and groups lie `stride`
// elements apart, starting again after `period` lanes.
template <typename T>
__global__ void read_l1(T *data, int group, int stride, int period, int passes)
{
    const T *mine = data + threadIdx.x % period / group * stride;
    float sum = 0;

    for (int pass = 0; pass < passes; pass++, mine += (int)sum) {
#pragma unroll
        for (int i = 0; i < 32; i++)
            sum += first_word(mine[32 * i]);
    }
    if (sum != 0)
        *data = T{};
}

// The same in shared memory.
template <typename T>
__global__ void read_shared(T *data, int group, int stride, int period, int passes)
{
    __shared__ T tile[2048];
    const T *mine = tile + threadIdx.x % period / group * stride;
    float sum = 0;

    for (int i = threadIdx.x; i < 2048; i += blockDim.x)
        tile[i] = data[i];
    __syncthreads();

    for (int pass = 0; pass < passes; pass++, mine += (int)sum) {
#pragma unroll
        for (int i = 0; i < 32; i++)
            sum += first_word(mine[32 * i]);
    }
    if (sum != 0)
        *data = T{};
}

// Atomics on `mask` + 1 places that lie `stride` words apart, each picked at random.
template <typename T>
__global__ void add_globally(T *data, T amount, uint32_t mask, int stride, int passes)
{
    for (int pass = 0; pass < passes; pass++)
        atomicAdd(&data[(scramble(thread_number() * passes + pass) & mask) * stride], amount);
}

// One atomic for each warp, all on one word.
template <typename T> __global__ void add_by_warp(T *data, T amount, int passes)
{
    for (int pass = 0; pass < passes && threadIdx.x % 32 == 0; pass++)
        atomicAdd(data, amount);
}

// Lanes go to words that lie `stride` apart.
template <typename T> __global__ void add_in_shared(T *data, T amount, int stride, int passes)
{
    __shared__ T bins[1024];
    uint32_t mine = threadIdx.x * stride;

    for (int i = threadIdx.x; i < 1024; i += blockDim.x)
        bins[i] = 0;
    __syncthreads();

    for (int pass = 0; pass < passes; pass++)
        atomicAdd(&bins[(mine + pass) % 1024], amount);
    __syncthreads();
    if (bins[threadIdx.x] < 0)
        *data = 0;
}

static __global__ void add_to_one_shared(float *data, int passes)
{
    __shared__ float sum;

    sum = 0;
    __syncthreads();

    for (int pass = 0; pass < passes; pass++)
        atomicAdd(&sum, threadIdx.x);
    __syncthreads();
    if (sum < 0)
        *data = 0;
}

// The first store needs only the first load, and goes where the second is still on its way from.
static __global__ void store_early(float *data, uint32_t last)
{
    float *near = data + thread_number();
    float *far = data + last - thread_number();
    float first = *near;
    float second = *far;

    *far = first;
    *near = second;
}

// A trip is an addition, a test and a branch, each of which needs the one before.
static __global__ void go_round(float *data, int passes)
{
    float value = 0;

#pragma unroll 1
    for (int pass = 0; pass < passes; pass++)
        value = fmaf(value, 0.5f, 1);
    if (value < 0)
        *data = value;
}

// Steps that `chain` strings together.
struct multiply_add {
    __device__ float operator()(float x, float y) const
    {
        return fmaf(x, y, 0.5f);
    }
};

struct double_add {
    __device__ double operator()(double x, double y) const
    {
        return fma(x, y, 0.5);
    }
};

struct logic {
    __device__ int operator()(int x, int y) const
    {
        return __funnelshift_l(x, y, y);
    }
};

struct divide_integers {
    __device__ int operator()(int x, int y) const
    {
        return y / x + y;
    }
};

struct reciprocal_root {
    __device__ float operator()(float x, float) const
    {
        asm("rsqrt.approx.ftz.f32 %0, %0;" : "+f"(x));
        return x;
    }
};

struct divide {
    __device__ float operator()(float x, float y) const
    {
        return y / x;
    }
};

struct divide_doubles {
    __device__ double operator()(double x, double y) const
    {
        return y / x;
    }
};

struct convert {
    __device__ float operator()(float x, float) const
    {
        return __int_as_float(__float2int_rz(x));
    }
};

struct shuffle {
    __device__ float operator()(float x, float) const
    {
        return __shfl_xor_sync(~0U, x, 1);
    }
};

struct barrier {
    __device__ float operator()(float x, float) const
    {
        __syncthreads();
        return x;
    }
};

constexpr int CHAIN_STEPS = 64; // of each chain in a pass

// With one chain and one warp this shows a step's latency; with many of both, its throughput.
template <typename Step, typename T, int CHAINS> __global__ void chain(T *data, T other, int passes)
{
    T values[CHAINS];
    T sum = 0;

    for (int i = 0; i < CHAINS; i++)
        values[i] = threadIdx.x + i + 1;
    for (int pass = 0; pass < passes; pass++) {
#pragma unroll
        for (int i = 0; i < CHAIN_STEPS * CHAINS; i++)
            values[i % CHAINS] = Step()(values[i % CHAINS], other);
    }

    for (T value : values)
        sum += value;
    if (sum == -12345)
        *data = sum;
}

// Each product is 16 by 8 by 16, of halves into floats.
template <int CHAINS> __global__ void multiply_tiles(float *data, uint32_t halves, int passes)
{
    float sums[CHAINS][4] = {};
    float total = 0;

    for (int pass = 0; pass < passes; pass++) {
#pragma unroll
        for (int i = 0; i < CHAIN_STEPS * CHAINS; i++) {
            float *sum = sums[i % CHAINS];

            asm volatile("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, "
                         "{%4, %4, %4, %4}, {%4, %4}, {%0, %1, %2, %3};"
                         : "+f"(sum[0]), "+f"(sum[1]), "+f"(sum[2]), "+f"(sum[3])
                         : "r"(halves));
        }
    }

    for (float *sum : sums)
        total += sum[0];
    if (total != 0)
        *data = total;
}

// Each load's address depends on the one before.
template <bool SKIPS_L1>
__global__ void chase(uint32_t *data, uint32_t mask, int stride, int passes)
{
    uint32_t at = 0;

#pragma unroll 16
    for (int pass = 0; pass < passes; pass++)
        at = (at + stride + (SKIPS_L1 ? __ldcg(&data[at]) : data[at])) & mask;
    if (at == ~0U)
        *data = at;
}

static __global__ void chase_shared(uint32_t *data, int passes)
{
    __shared__ uint32_t next[32];
    uint32_t at = 0;

    next[threadIdx.x] = data[threadIdx.x];
    __syncthreads();

#pragma unroll 16
    for (int pass = 0; pass < passes; pass++)
        at = *(uint32_t *)((char *)next + at);
    if (at != 0)
        *data = at;
}
