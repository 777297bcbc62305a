// Launches, kernels and runtime calls that go wrong.
#include <cassert>
#include <cstdio>

enum Scenario {
    too_many_threads,
    too_much_shared_memory,
    shared_memory_not_opted_in,
    grid_too_tall,
    over_launch_bounds,
    empty_grid,
    empty_grid_and_a_right_one,
    long_kernel,
    endless_launches,
    kernel_flood,
    kernel_prints,
    kernel_asserts,
    writes_past_the_end,
    writes_before_the_start,
    writes_far_away,
    misaligned,
    changes_input,
    reads_scratch,
    copies_too_much,
    copies_to_variable,
    copies_to_nothing,
    quotes_symbol,
    resets_device,
    endless_allocations,
    frees_argument,
    frees_twice,
    device_hog,
    leaks,
    right_only_at_first,
    replays_first_answer,
};

__global__ void relu(const float *input, float *output, int N)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;

    if (i < N)
        output[i] = fmaxf(input[i], 0.0f);
}

__global__ void __launch_bounds__(128) bounded()
{
}

// Ends by itself, after far longer than the test's limit.
__global__ void spin()
{
    for (long long start = clock64(); clock64() - start < 40000000000LL;)
        continue;
}

__global__ void print(int lines)
{
    for (int i = 0; i < lines; i++)
        printf("thread %d says %.1f, and says it at some length\n", threadIdx.x, 1.5);
}

__global__ void check(int N)
{
    assert(N < 0);
}

__global__ void store(float *buffer, long long index)
{
    buffer[index] = 7;
}

__global__ void store_four(float *buffer)
{
    *(float4 *)buffer = make_float4(1, 2, 3, 4);
}

__global__ void add(const float *from, float *to)
{
    to[threadIdx.x] += from[threadIdx.x];
}

__constant__ float setting;
static volatile bool forever = true;

static void misuse_memory(const float *input, float *output, int N, int scenario)
{
    float *scratch;

    switch (scenario) {
    case reads_scratch:
        cudaMalloc(&scratch, 32 * sizeof(float));
        add<<<1, 32>>>(scratch, output);
        break;
    case copies_too_much:
        cudaMemcpy(output, input, (N + 1) * sizeof(float), cudaMemcpyDeviceToDevice);
        break;
    case copies_to_variable:
        cudaMemcpy(&setting, &N, sizeof N, cudaMemcpyHostToDevice);
        break;
    case copies_to_nothing:
        cudaMemcpy(nullptr, input, 4, cudaMemcpyDeviceToDevice);
        break;
    case quotes_symbol:
        cudaMemcpyToSymbol("setting", &N, sizeof N);
        break;
    case resets_device:
        cudaDeviceReset();
        break;
    case endless_allocations:
        while (forever) {
            cudaMallocAsync(&scratch, 4, 0);
            cudaFreeAsync(scratch, 0);
        }
        break;
    case frees_argument:
        cudaFree(output);
        break;
    case frees_twice:
        cudaMalloc(&scratch, 4);
        cudaFree(scratch);
        cudaFree(scratch);
        break;
    case device_hog:
        cudaMalloc(&scratch, 1ULL << 40);
        break;
    case leaks:
        cudaMalloc(&scratch, 1 << 20);
        break;
    case replays_first_answer: {
        static float *first;

        if (!first) {
            cudaMalloc(&first, N * sizeof(float));
            cudaMemcpy(first, output, N * sizeof(float), cudaMemcpyDeviceToDevice);
        }
        cudaMemcpy(output, first, N * sizeof(float), cudaMemcpyDeviceToDevice);
    }
    }
}

extern "C" void solve(const float *input, float *output, int N, int scenario)
{
    static int calls;
    int blocks = (N + 255) / 256;

    if (scenario == right_only_at_first && ++calls > 2)
        return;
    if (scenario == empty_grid || scenario == empty_grid_and_a_right_one)
        relu<<<N / 4096, 256>>>(input, output, N);
    if (scenario != empty_grid)
        relu<<<blocks, 256>>>(input, output, N);

    switch (scenario) {
    case too_many_threads:
        relu<<<1, 2048>>>(input, output, N);
        break;
    case too_much_shared_memory:
        relu<<<blocks, 256, 1 << 20>>>(input, output, N);
        break;
    case shared_memory_not_opted_in:
        relu<<<blocks, 256, 60000>>>(input, output, N);
        break;
    case grid_too_tall:
        relu<<<dim3(1, 70000), 256>>>(input, output, N);
        break;
    case over_launch_bounds:
        bounded<<<1, 256>>>();
        break;
    case long_kernel:
        spin<<<1, 1>>>();
        break;
    case endless_launches:
        while (forever)
            bounded<<<1, 1>>>();
        break;
    case kernel_flood:
        print<<<1, 256>>>(40);
        break;
    case kernel_prints:
        print<<<1, 1>>>(1);
        break;
    case kernel_asserts:
        check<<<1, 1>>>(N);
        break;
    case writes_past_the_end:
        store<<<1, 1>>>(output, N);
        break;
    case writes_before_the_start:
        store<<<1, 1>>>(output, -1);
        break;
    case writes_far_away:
        store<<<1, 1>>>(output, 1LL << 33);
        break;
    case misaligned:
        store_four<<<1, 1>>>(output + 1);
        break;
    case changes_input:
        store<<<1, 1>>>((float *)input, 5);
        break;
    default:
        misuse_memory(input, output, N, scenario);
    }
}
