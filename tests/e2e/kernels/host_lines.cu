// Host code that goes wrong. A comment names each scenario on the line that must be marked.
#include <cassert>
#include <cstdio>
#include <cstring>
#include <stdexcept>
#include <vector>

enum Scenario {
    behaves,
    refused_launch,
    like_launch_on_another_line,
    refused_template,
    refused_by_its_function,
    refused_in_a_helper,
    empty_launch,
    copies_too_much,
    copies_to_variable,
    copies_from_bad_memory,
    copies_much_from_bad_memory,
    copies_into_bad_memory,
    frees_twice,
    reads_device_pointer,
    device_pointer_in_libc,
    null_pointer,
    divides_by_zero,
    fails_assert,
    throws_in_a_library,
    exits_in_a_macro,
    opens_a_file,
    crashes_on_a_ruined_stack,
};

#define CHECK(call)                \
    do {                           \
        if ((call) != cudaSuccess) \
            exit(1);               \
    } while (0)

__global__ void relu(const float *input, float *output, int N)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;

    if (i < N)
        output[i] = fmaxf(input[i], 0.0f);
}

template <int INDEX> __global__ void clear(float *output)
{
    output[INDEX] = 0;
}

__constant__ float setting;
static float *volatile null;
static float *volatile wild = (float *)0x10000000000;
static volatile int zero;
static volatile float seen;

static void launch_with(int threads, float *output)
{
    clear<0><<<1, threads>>>(output); // refused_in_a_helper
}

static void misuse_runtime(const float *input, float *output, int N, int scenario)
{
    void *arguments[] = {&input, &output, &N};
    float *scratch;

    cudaMalloc(&scratch, 1 << 20);
    switch (scenario) {
    case refused_launch:
        relu<<<1, 2048>>>(input, output, N); // refused_launch
        break;
    case like_launch_on_another_line:
        relu<<<1, 2048>>>(input, output, N); // like_launch_on_another_line
        break;
    case refused_template:
        clear<1><<<1, 2048>>>(output); // refused_template
        break;
    case refused_by_its_function:
        cudaLaunchKernel(relu, 1, 2048, arguments); // refused_by_its_function
        break;
    case refused_in_a_helper:
        launch_with(2048, output);
        break;
    case empty_launch:
        relu<<<N / 4096, 256>>>(input, output, N); // empty_launch
        break;
    case copies_too_much:
        cudaMemcpy(output, input, 8 * N, cudaMemcpyDeviceToDevice); // copies_too_much
        break;
    case copies_to_variable:
        cudaMemcpy(&setting, &N, 4, cudaMemcpyHostToDevice); // copies_to_variable
        break;
    case copies_from_bad_memory:
        cudaMemcpy(scratch, wild, 4, cudaMemcpyHostToDevice); // copies_from_bad_memory
        break;
    case copies_much_from_bad_memory:
        cudaMemcpy(scratch, wild, 1 << 20, cudaMemcpyHostToDevice); // copies_much_from_bad_memory
        break;
    case copies_into_bad_memory:
        cudaMemcpy(wild, scratch, 4, cudaMemcpyDeviceToHost); // copies_into_bad_memory
        break;
    case frees_twice:
        cudaFree(scratch);
        break;
    }
    cudaFree(scratch); // frees_twice
}

extern "C" void solve(const float *input, float *output, int N, int scenario)
{
    relu<<<(N + 255) / 256, 256>>>(input, output, N);
    misuse_runtime(input, output, N, scenario);

    switch (scenario) {
    case reads_device_pointer:
        seen = input[0]; // reads_device_pointer
        break;
    case device_pointer_in_libc:
        memcpy(output, input, N * sizeof(float)); // device_pointer_in_libc
        break;
    case null_pointer:
        *null = 1; // null_pointer
        break;
    case divides_by_zero:
        zero = N / zero; // divides_by_zero
        break;
    case fails_assert:
        assert(N < 0); // fails_assert
        break;
    case throws_in_a_library:
        zero = std::vector<int>(N).at(N + zero); // throws_in_a_library
        break;
    case exits_in_a_macro:
        CHECK(cudaSetDevice(7)); // exits_in_a_macro
        break;
    case opens_a_file:
        zero = fopen("answers", "r") != nullptr; // opens_a_file
        break;
    case crashes_on_a_ruined_stack:
        asm volatile("mov $8, %rbp; movl $1, 0"); // crashes_on_a_ruined_stack
        break;
    }
}
