// ReLU by way of the host's pinned memory. In a scenario that races, comments mark the copy and the
// line that does not wait for it.
#include <cstring>
#include <vector>

enum Scenario {
    waits_for_the_stream,
    waits_for_the_device,
    waits_for_an_event,
    queries_the_stream,
    queries_an_event,
    waits_for_the_default_stream,
    waits_for_a_stream_that_waits,
    waits_by_a_blocking_copy,
    waits_by_a_pageable_copy,
    waits_by_freeing,
    copies_to_pageable_memory,
    copies_back_on_the_same_stream,
    copies_back_after_an_event,
    polls_the_memory,
    uses_the_other_half,
    makes_many_copies,
    reads_a_source,
    waits_to_reuse_a_source,
    returns_without_waiting,

    race_never_waits,
    race_waits_for_another_stream,
    race_waits_for_an_earlier_event,
    race_default_stream_skips_it,
    race_copies_within_the_device,
    race_reads_in_libc,
    race_rereads_one_value,
    race_copies_back_on_another_stream,
    race_reuses_a_source,
    race_then_crashes,
    race_does_no_harm,
};

static const cudaMemcpyKind down = cudaMemcpyDeviceToHost;
static const cudaMemcpyKind up = cudaMemcpyHostToDevice;

static float *pinned;
static float *scratch;
static cudaStream_t blocking, first, second;
static cudaEvent_t event;
static volatile float seen;

__global__ void relu(float *values, int N)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;

    if (i < N)
        values[i] = fmaxf(values[i], 0.0f);
}

static void rectify(volatile float *values, int count)
{
    for (int i = 0; i < count; i++)
        values[i] = values[i] > 0 ? values[i] : 0; // rectify
}

// Returns false if the scenario is not one that differs only in how it waits.
static bool wait(int scenario)
{
    float pageable;

    switch (scenario) {
    case waits_for_the_stream:
        return cudaStreamSynchronize(first) == cudaSuccess;
    case waits_for_the_device:
        return cudaDeviceSynchronize() == cudaSuccess;
    case waits_for_an_event:
        cudaEventRecord(event, first);
        return cudaEventSynchronize(event) == cudaSuccess;
    case queries_the_stream:
        while (cudaStreamQuery(first) != cudaSuccess)
            continue;
        return true;
    case queries_an_event:
        cudaEventRecord(event, first);
        while (cudaEventQuery(event) != cudaSuccess)
            continue;
        return true;
    case waits_for_the_default_stream:
        return cudaStreamSynchronize(0) == cudaSuccess;
    case waits_for_a_stream_that_waits:
        cudaEventRecord(event, first);
        cudaStreamWaitEvent(second, event);
        return cudaStreamSynchronize(second) == cudaSuccess;
    case waits_by_a_blocking_copy:
        return cudaMemcpy(&pageable, scratch, sizeof pageable, down) == cudaSuccess;
    case waits_by_a_pageable_copy:
        return cudaMemcpyAsync(&pageable, scratch, sizeof pageable, down, first) == cudaSuccess;
    case waits_by_freeing:
        cudaFree(scratch);
        return cudaMalloc(&scratch, 8) == cudaSuccess;
    case race_never_waits:
        return true;
    case race_waits_for_another_stream:
        return cudaStreamSynchronize(second) == cudaSuccess;
    case race_waits_for_an_earlier_event:
        return cudaEventSynchronize(event) == cudaSuccess;
    case race_default_stream_skips_it:
        return cudaMemcpy(&pageable, scratch, sizeof pageable, down) == cudaSuccess;
    case race_copies_within_the_device:
        return cudaMemcpy(scratch, scratch + 1, 4, cudaMemcpyDeviceToDevice) == cudaSuccess;
    }
    return false;
}

// Each piece of the pinned memory is rectified while the next is on its way.
static void work_in_pieces(const float *input, float *output, int N, int pieces)
{
    int count = N / pieces;

    cudaMemcpyAsync(pinned, input, count * sizeof(float), down, first);
    for (int start = 0; start < N; start += count) {
        int next = start + count;

        cudaStreamSynchronize(first);
        if (next < N)
            cudaMemcpyAsync(pinned + next, input + next, count * sizeof(float), down, first);
        rectify(pinned + start, count);
        cudaMemcpyAsync(output + start, pinned + start, count * sizeof(float), up, second);
    }
}

// Both halves of the answer go up through the same pinned memory.
static void send_halves(const float *input, float *output, int N, int scenario)
{
    std::vector<float> values(N);
    int half = N / 2;

    cudaMemcpyAsync(values.data(), input, N * sizeof(float), down, first);
    rectify(values.data(), N);
    if (scenario == copies_to_pageable_memory) {
        cudaMemcpyAsync(output, values.data(), N * sizeof(float), up, first);
        memset(values.data(), 0, N * sizeof(float));
        return;
    }

    for (int start = 0; start < N; start += half) {
        memcpy(pinned, &values[start], half * sizeof(float));                     // refill
        cudaMemcpyAsync(output + start, pinned, half * sizeof(float), up, first); // upload
        if (scenario == reads_a_source)
            seen = pinned[1];
        if (scenario != race_reuses_a_source)
            cudaStreamSynchronize(first);
    }
}

// The input is on its way to the pinned memory, on the first stream.
static void go_on_without_waiting(float *output, int N, int scenario)
{
    volatile float *last = pinned + N - 1;
    cudaStream_t stream = first;

    switch (scenario) {
    case copies_back_after_an_event:
        cudaEventRecord(event, first);
        cudaStreamWaitEvent(second, event);
        stream = second;
        break;
    case race_copies_back_on_another_stream:
        stream = second;
        break;
    case polls_the_memory:
        while (*last == 9)
            continue;
        break;
    case race_reads_in_libc:
        cudaMemcpy(output, memcpy(malloc(4 * N), pinned, 4 * N), 4 * N, up); // race_reads_in_libc
        return;
    case race_rereads_one_value:
        for (int i = 0; i < 10; i++)
            seen = *last; // race_rereads_one_value
        if (seen == 9)
            return;
        break;
    case race_then_crashes:
        seen = N / ((int)*last - 9); // race_then_crashes
        break;
    case race_does_no_harm:
        seen = *last; // race_does_no_harm
        break;
    }
    cudaMemcpyAsync(output, pinned, N * sizeof(float), up, stream); // copy back
    relu<<<(N + 255) / 256, 256, 0, stream>>>(output, N);
}

static void through_pinned_memory(const float *input, float *output, int N, int scenario)
{
    bool blocks = scenario == waits_for_the_default_stream ||
                  scenario == waits_by_a_blocking_copy || scenario == race_copies_within_the_device;

    for (int i = 0; i < N; i++)
        pinned[i] = 9;
    cudaEventRecord(event, first);
    cudaMemcpyAsync(pinned, input, N * sizeof(float), down, blocks ? blocking : first); // download

    if (wait(scenario)) {
        rectify(pinned, N);
        cudaMemcpy(output, pinned, N * sizeof(float), up);
    } else {
        go_on_without_waiting(output, N, scenario);
    }
}

extern "C" void solve(const float *input, float *output, int N, int scenario)
{
    if (!event) {
        cudaStreamCreate(&blocking);
        cudaStreamCreateWithFlags(&first, cudaStreamNonBlocking);
        cudaStreamCreateWithFlags(&second, cudaStreamNonBlocking);
        cudaEventCreate(&event);
        cudaMalloc(&scratch, 8);
    }
    if (!pinned)
        cudaMallocHost(&pinned, 2000 * sizeof(float));

    switch (scenario) {
    case uses_the_other_half:
        work_in_pieces(input, output, N, 2);
        break;
    case makes_many_copies:
        work_in_pieces(input, output, N, 100);
        break;
    case copies_to_pageable_memory:
    case reads_a_source:
    case waits_to_reuse_a_source:
    case race_reuses_a_source:
        send_halves(input, output, N, scenario);
        break;
    default:
        through_pinned_memory(input, output, N, scenario);
    }

    if (scenario != returns_without_waiting) {
        cudaFreeHost(pinned);
        pinned = nullptr;
    }
}
