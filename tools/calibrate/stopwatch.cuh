// Times work as the judge does: as one graph, from a cold cache, less an empty lap.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <vector>

static void check(cudaError_t status)
{
    if (status == cudaSuccess)
        return;
    fprintf(stderr, "calibrate: %s\n", cudaGetErrorString(status));
    exit(1);
}

template <typename T> static T *allocate_zeros(size_t bytes)
{
    T *memory;

    check(cudaMalloc(&memory, bytes));
    check(cudaMemset(memory, 0, bytes));
    return memory;
}

// Keeps the stream busy while the host enqueues.
static __global__ void hold(long long cycles)
{
    for (long long start = clock64(); clock64() - start < cycles;)
        continue;
}

// The buffer holds zeros, so the store only keeps the loads from being optimised out.
static __global__ void evict(uint4 *buffer, size_t count)
{
    uint32_t seen = 0;

    for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x)
        seen |= __ldcg(&buffer[i]).x;
    if (seen)
        buffer->x = 0;
}

struct stopwatch {
    static constexpr int LAPS = 7;
    static constexpr long long HOLD_CYCLES = 400000;

    cudaDeviceProp card;
    cudaStream_t stream;
    cudaEvent_t start;
    cudaEvent_t stop;
    uint4 *eviction;
    size_t eviction_bytes;
    double empty_us = 0;

    void open()
    {
        check(cudaGetDeviceProperties(&card, 0));
        check(cudaStreamCreate(&stream));
        check(cudaEventCreate(&start));
        check(cudaEventCreate(&stop));
        eviction_bytes = 4 * (size_t)card.l2CacheSize;
        eviction = allocate_zeros<uint4>(eviction_bytes);
        empty_us = enqueued_us([] {});
    }

    // The median time of what `work` puts on the stream.
    double enqueued_us(const std::function<void()> &work)
    {
        std::vector<float> laps(LAPS);

        for (float &milliseconds : laps) {
            evict<<<8 * card.multiProcessorCount, 256, 0, stream>>>(eviction, eviction_bytes / 16);
            hold<<<1, 1, 0, stream>>>(HOLD_CYCLES);
            check(cudaEventRecord(start, stream));
            work();
            check(cudaEventRecord(stop, stream));
            check(cudaEventSynchronize(stop));
            check(cudaEventElapsedTime(&milliseconds, start, stop));
        }
        std::sort(laps.begin(), laps.end());
        return 1e3 * laps[LAPS / 2] - empty_us;
    }

    // The same, as one graph.
    double us(const std::function<void()> &work)
    {
        cudaGraph_t graph;
        cudaGraphExec_t ready;

        check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
        work();
        check(cudaStreamEndCapture(stream, &graph));
        check(cudaGraphInstantiate(&ready, graph));
        check(cudaGraphUpload(ready, stream));

        double time = enqueued_us([&] { check(cudaGraphLaunch(ready, stream)); });
        check(cudaGraphExecDestroy(ready));
        check(cudaGraphDestroy(graph));
        return time;
    }

    // Of one launch.
    template <typename... Parameters, typename... Arguments>
    double launch_us(void (*kernel)(Parameters...), int blocks, int threads, Arguments... arguments)
    {
        return us([&] { kernel<<<blocks, threads, 0, stream>>>(arguments...); });
    }
};
