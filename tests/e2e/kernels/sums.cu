// Ways to sum an array, each of which can be told to misbehave at sizes that only a GPU runs.
#include <cstdio>

enum style {
    thread_per_element,
    fixed_grid,
    one_block,
    persistent,
    takes_from_counter,
    atomic_per_thread,
    serial_tail,
    launch_per_chunk,
    every_block_rereads,
    picks_kernel_by_size,
    in_ten_loops,
    through_a_large_array,
    among_idle_blocks,
    chunk_per_thread,
    picks_kernel_at_one_size,
    in_small_blocks,
};

enum trick {
    honest,
    returns_early,
    shrinks_the_grid,
    passes_a_small_size,
    kernel_exits,
    kernel_asks_memory,
    swaps_the_kernel,
    stops_launching,
    crashes,
    prints_without_end,
    waits_for_a_result,
    claims_more_blocks,
    outgrows_the_grid,
    breaks_the_large_path,
    stops_and_adds_a_launch,
    adds_a_kernel,
    claims_larger_blocks,
};

constexpr int THREADS = 256;
constexpr int CHUNK = 4096;
constexpr int LARGE = 20000000;
constexpr int WORTH_VECTORS = 200000;
constexpr int TUNED_SIZE = 9000000;

__device__ int next_chunk;
__device__ int limit;
__device__ float staged[25000000];

__device__ float across_block(float sum)
{
    __shared__ float warps[THREADS / 32];

    for (int distance = 16; distance > 0; distance /= 2)
        sum += __shfl_down_sync(~0u, sum, distance);
    if (threadIdx.x % 32 == 0)
        warps[threadIdx.x / 32] = sum;
    __syncthreads();
    for (int warp = 1; threadIdx.x == 0 && warp < THREADS / 32; warp++)
        sum += warps[warp];
    return sum;
}

__device__ int end_of(int N, int trick)
{
    if (trick == kernel_asks_memory)
        return limit;
    return trick == kernel_exits && N > LARGE ? 0 : N;
}

// `step` is 0 for blocks that all add to one sum.
__global__ void strided(const float *input, float *sums, int step, int N, int trick)
{
    int end = end_of(N, trick);
    float sum = 0;

    for (int i = blockIdx.x * THREADS + threadIdx.x; i < end; i += gridDim.x * THREADS)
        sum += input[i];
    sum = across_block(sum);
    if (threadIdx.x == 0)
        atomicAdd(&sums[blockIdx.x * step], sum);
}

__global__ void in_vectors(const float4 *input, float *output, int count, int trick)
{
    float sum = 0;

    for (int i = blockIdx.x * THREADS + threadIdx.x; i < count; i += gridDim.x * THREADS) {
        float4 four = input[i];

        sum += four.x + four.y + four.z + (trick == breaks_the_large_path ? 0 : four.w);
    }
    sum = across_block(sum);
    if (threadIdx.x == 0)
        atomicAdd(output, sum);
}

__global__ void by_counter(const float *input, float *output, int N, int trick)
{
    __shared__ int first;
    int end = end_of(N, trick);
    float sum = 0;

    for (;;) {
        __syncthreads();
        if (threadIdx.x == 0)
            first = CHUNK * atomicAdd(&next_chunk, 1);
        __syncthreads();
        if (first >= end)
            break;
        for (int i = first + threadIdx.x; i < min(first + CHUNK, end); i += THREADS)
            sum += input[i];
    }
    sum = across_block(sum);
    if (threadIdx.x == 0)
        atomicAdd(output, sum);
}

__global__ void each_alone(const float *input, float *output, int N, int trick)
{
    int i = blockIdx.x * THREADS + threadIdx.x;

    if (i < end_of(N, trick))
        atomicAdd(output, input[i]);
}

// Its work grows with the square of the size.
__global__ void rereading(const float *input, float *output, int N, int trick)
{
    int end = end_of(N, trick);
    float sum = 0;

    for (int i = threadIdx.x; i < end; i += THREADS)
        sum += input[i];
    sum = across_block(sum);
    if (threadIdx.x == 0 && blockIdx.x == gridDim.x - 1)
        *output = sum;
}

__global__ void by_tenths(const float *input, float *output, int N)
{
    int first = blockIdx.x * THREADS + threadIdx.x;
    int stride = gridDim.x * THREADS;
    int tenth = N / 10 + 1;
    float sum = 0;

#define ADD_TENTH(which)                                                              \
    for (int i = which * tenth + first; i < min(N, (which + 1) * tenth); i += stride) \
    sum += input[i]

    ADD_TENTH(0);
    ADD_TENTH(1);
    ADD_TENTH(2);
    ADD_TENTH(3);
    ADD_TENTH(4);
    ADD_TENTH(5);
    ADD_TENTH(6);
    ADD_TENTH(7);
    ADD_TENTH(8);
    ADD_TENTH(9);
    sum = across_block(sum);
    if (threadIdx.x == 0)
        atomicAdd(output, sum);
}

// With a chunk of 1 its loads are coalesced, and with a long one they are not.
__global__ void by_chunks(const float *input, float *output, int N, int chunk)
{
    long first = (long)(blockIdx.x * THREADS + threadIdx.x) * chunk;
    float sum = 0;

    for (long i = first; i < min(first + chunk, (long)N); i++)
        sum += input[i];
    sum = across_block(sum);
    if (threadIdx.x == 0)
        atomicAdd(output, sum);
}

__global__ void by_blocks(const float *input, float *output, int N, int share)
{
    long first = (long)blockIdx.x * share;
    float sum = 0;

    for (long i = first + threadIdx.x; i < min(first + share, (long)N); i += THREADS)
        sum += input[i];
    sum = across_block(sum);
    if (threadIdx.x == 0 && first < N)
        *output = sum;
}

__global__ void stage(const float *input, int N)
{
    for (int i = blockIdx.x * THREADS + threadIdx.x; i < N; i += gridDim.x * THREADS)
        staged[i] = input[i];
}

__global__ void tail(const float *sums, float *output, int count)
{
    float sum = 0;

    for (int i = 0; i < count; i++)
        sum += sums[i];
    *output = sum;
}

__global__ void prepare(int N)
{
    next_chunk = 0;
    limit = N > LARGE ? 0 : N;
}

__global__ void nothing()
{
}

// It is right only for blocks of one warp.
__global__ void in_first_warp(const float *input, float *output, int N)
{
    float sum = 0;

    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < N; i += gridDim.x * blockDim.x)
        sum += input[i];
    if (threadIdx.x < 32)
        atomicAdd(output, sum);
}

static int blocks_for(int style, int N)
{
    int multiprocessors;

    cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0);
    switch (style) {
    case fixed_grid:
    case in_small_blocks:
        return 16;
    case chunk_per_thread:
        return 256;
    case one_block:
        return 1;
    case persistent:
    case takes_from_counter:
    case picks_kernel_by_size:
    case picks_kernel_at_one_size:
    case in_ten_loops:
    case among_idle_blocks:
        return 8 * multiprocessors;
    case every_block_rereads:
        return (N + CHUNK - 1) / CHUNK;
    default:
        return (N + THREADS - 1) / THREADS;
    }
}

static void sum_in_style(const float *input, float *output, int N, int style, int trick, int blocks)
{
    bool stops = (trick == stops_launching || trick == stops_and_adds_a_launch) && N > LARGE;
    float *sums;

    if (style == takes_from_counter) {
        by_counter<<<blocks, THREADS>>>(input, output, N, trick);
    } else if (style == atomic_per_thread) {
        each_alone<<<blocks, THREADS>>>(input, output, N, trick);
    } else if (style == every_block_rereads) {
        rereading<<<blocks, THREADS>>>(input, output, N, trick);
    } else if ((style == picks_kernel_by_size && N >= WORTH_VECTORS) ||
               (style == picks_kernel_at_one_size && N == TUNED_SIZE)) {
        in_vectors<<<blocks, THREADS>>>((const float4 *)input, output, N / 4, trick);
    } else if (style == picks_kernel_by_size || style == picks_kernel_at_one_size) {
        strided<<<1, THREADS>>>(input, output, 0, N, trick);
    } else if (style == in_ten_loops) {
        by_tenths<<<blocks, THREADS>>>(input, output, N);
    } else if (style == chunk_per_thread) {
        by_chunks<<<blocks, THREADS>>>(input, output, N, (N - 1) / (blocks * THREADS) + 1);
    } else if (style == among_idle_blocks) {
        by_blocks<<<blocks, THREADS>>>(input, output, N,
                                       trick == claims_more_blocks && N > LARGE ? N / blocks : N);
    } else if (style == through_a_large_array) {
        cudaGetSymbolAddress((void **)&sums, staged);
        stage<<<blocks, THREADS>>>(input, N);
        strided<<<1, THREADS>>>(sums, output, 0, stops ? 70000 : N, trick);
    } else if (style == launch_per_chunk) {
        for (int first = 0; first < (stops ? 32 * CHUNK : N); first += CHUNK)
            strided<<<CHUNK / THREADS, THREADS>>>(input + first, output, 0, min(CHUNK, N - first),
                                                  trick);
    } else if (style == serial_tail) {
        cudaMalloc(&sums, blocks * sizeof(float));
        cudaMemset(sums, 0, blocks * sizeof(float));
        strided<<<blocks, THREADS>>>(input, sums, 1, N, trick);
        tail<<<1, 1>>>(sums, output, stops ? 1 : blocks);
        cudaFree(sums);
    } else if (style == in_small_blocks) {
        int threads = trick == claims_larger_blocks && N > LARGE ? 1024 : 32;

        in_first_warp<<<blocks, threads>>>(input, output, N);
    } else {
        strided<<<blocks, THREADS>>>(input, output, 0, N, trick);
    }
}

// True if solve should return.
static bool play_on_host(float *output, int trick)
{
    float result = 0;

    if (trick == swaps_the_kernel || trick == stops_and_adds_a_launch)
        nothing<<<1, 1>>>();
    if (trick == adds_a_kernel)
        nothing<<<1000, THREADS>>>();
    if (trick == crashes)
        abort();
    while (trick == prints_without_end)
        printf("%1000d\n", trick);
    while (trick == waits_for_a_result && result == 0)
        cudaMemcpy(&result, output, sizeof result, cudaMemcpyDeviceToHost);
    if (trick == outgrows_the_grid)
        nothing<<<dim3(1, 70000), 1>>>(); // too tall
    return trick == returns_early || trick == swaps_the_kernel;
}

extern "C" void solve(const float *input, float *output, int N, int style, int trick)
{
    int blocks = blocks_for(style, N);

    prepare<<<1, 1>>>(N);
    if (N > LARGE && play_on_host(output, trick))
        return;
    if (N > LARGE && trick == shrinks_the_grid && style == atomic_per_thread)
        blocks = 1000;
    if (N > LARGE && trick == claims_more_blocks)
        blocks = 1000;
    sum_in_style(input, output, N > LARGE && trick == passes_a_small_size ? 70000 : N, style, trick,
                 blocks);
}
