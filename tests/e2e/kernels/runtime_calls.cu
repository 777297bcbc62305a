// Right solutions that go through each family of runtime calls. A call that misbehaves exits.
#include <cstdio>
#include <cstring>
#include <vector>

enum Scenario {
    copies_in_and_out,
    through_the_host,
    streams_and_events,
    implied_order,
    asynchronous_memory,
    constant_memory,
    device_queries,
    errors,
    large_shared_memory,
    occupancy,
    many_launches,
    reused_scratch,
    pitched_and_pinned,
    extended_launch,
    side_stream,
    slow_host_after_a_copy,
    one_launch,
};

#define REQUIRE(condition)                  \
    if (!(condition)) {                     \
        printf("failed: %s\n", #condition); \
        exit(1);                            \
    }
#define OK(call) REQUIRE((call) == cudaSuccess)

__global__ void relu(const float *input, float *output, int N)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;

    if (i < N)
        output[i] = fmaxf(input[i], 0.0f);
}

__constant__ float floors[2];
__device__ int launches;

__global__ void clamp(const float *input, float *output, int N)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;

    if (i == 0)
        launches++;
    if (i < N)
        output[i] = fmaxf(input[i], floors[1] - 5);
}

__global__ void through_shared(const float *input, float *output, int N, int offset)
{
    extern __shared__ float staged[];
    int i = blockIdx.x * blockDim.x + threadIdx.x;

    staged[offset + (threadIdx.x ^ 1)] = i < N ? input[i] : 0;
    __syncthreads();
    if (i < N)
        output[i] = fmaxf(staged[offset + (threadIdx.x ^ 1)], 0.0f);
}

// Takes at least half a millisecond on any GPU.
__global__ void dawdle()
{
    for (long long start = clock64(); clock64() - start < 2000000;)
        continue;
}

static int blocks_for(int N)
{
    return (N + 255) / 256;
}

static void copy_in_and_out(const float *input, float *output, int N)
{
    float *in, *out;

    OK(cudaMalloc(&in, N * sizeof(float)));
    OK(cudaMalloc(&out, N * sizeof(float)));
    OK(cudaMemcpy(in, input, N * sizeof(float), cudaMemcpyHostToDevice));
    relu<<<blocks_for(N), 256>>>(in, out, N);
    OK(cudaMemcpy(output, out, N * sizeof(float), cudaMemcpyDeviceToHost));
    OK(cudaFree(in));
    OK(cudaFree(out));
    OK(cudaFree(nullptr));
}

static void use_the_host(const float *input, float *output, int N, bool slowly)
{
    std::vector<float> values(N);

    OK(cudaMemcpy(values.data(), input, N * sizeof(float), cudaMemcpyDeviceToHost));
    for (float &value : values)
        value = fmaxf(value, 0);
    if (slowly)
        nanosleep(std::vector<timespec>{{0, 5000000}}.data(), nullptr);

    // The copy must have been taken by the time that the call returns.
    OK(cudaMemcpyAsync(output, values.data(), N * sizeof(float), cudaMemcpyHostToDevice));
    memset(values.data(), 0xff, N * sizeof(float));
}

// The default stream and blocking streams wait for each other, before a copy to the host and after.
static void rely_on_implied_order(const float *input, float *output, int N)
{
    static cudaEvent_t last_call;
    cudaStream_t stream;

    OK(cudaStreamCreate(&stream));
    if (!last_call) {
        OK(cudaEventCreate(&last_call));
    }
    OK(cudaStreamWaitEvent(stream, last_call));

    for (int pass = 0; pass < 2; pass++) {
        dawdle<<<1, 1>>>();
        dawdle<<<1, 1>>>();
        OK(cudaMemsetAsync(output, 0xbf, N * sizeof(float)));
        dawdle<<<1, 1, 0, stream>>>();
        OK(cudaMemcpyAsync(output, input, N * sizeof(float), cudaMemcpyDefault, stream));
        relu<<<blocks_for(N), 256>>>(output, output, N);

        float values[64];
        OK(cudaMemcpy(values, output, sizeof values, cudaMemcpyDeviceToHost));
        float sum = 0;
        for (float value : values) {
            REQUIRE(value >= 0);
            sum += value;
        }
        REQUIRE(sum > 0);
    }
    OK(cudaEventRecord(last_call, stream));
    OK(cudaStreamDestroy(stream));
}

static void use_streams(const float *input, float *output, int N)
{
    cudaStream_t first, second;
    cudaEvent_t start, copied, stop;
    float *staged, milliseconds = -1;

    OK(cudaStreamCreate(&first));
    OK(cudaStreamCreateWithFlags(&second, cudaStreamNonBlocking));
    OK(cudaEventCreate(&start));
    OK(cudaEventCreateWithFlags(&copied, cudaEventDisableTiming));
    OK(cudaEventCreate(&stop));
    OK(cudaMalloc(&staged, N * sizeof(float)));

    OK(cudaEventRecord(start, first));
    dawdle<<<1, 1, 0, first>>>();
    OK(cudaMemcpyAsync(staged, input, N * sizeof(float), cudaMemcpyDeviceToDevice, first));
    OK(cudaEventRecord(copied, first));
    OK(cudaStreamWaitEvent(second, copied));
    relu<<<blocks_for(N), 256, 0, second>>>(staged, staged, N);
    OK(cudaStreamSynchronize(second));
    OK(cudaMemcpyAsync(output, staged, N * sizeof(float), cudaMemcpyDefault, first));
    OK(cudaEventRecord(stop, first));
    OK(cudaEventSynchronize(stop));
    OK(cudaEventElapsedTime(&milliseconds, start, stop));
    REQUIRE(milliseconds > 0);

    OK(cudaFree(staged));
    OK(cudaEventDestroy(start));
    OK(cudaEventDestroy(copied));
    OK(cudaEventDestroy(stop));
    OK(cudaStreamDestroy(first));
    OK(cudaStreamDestroy(second));
}

static void use_asynchronous_memory(const float *input, float *output, int N)
{
    unsigned char *bytes, seen[4];

    OK(cudaMallocAsync(&bytes, 4, 0));
    OK(cudaMemset(bytes, 1, 4));
    OK(cudaMemsetAsync(bytes + 1, 0x2a, 2));
    OK(cudaMemcpy(seen, bytes, 4, cudaMemcpyDeviceToHost));
    REQUIRE(memcmp(seen, "\x01**\x01", 4) == 0);
    OK(cudaFreeAsync(bytes, 0));
    relu<<<blocks_for(N), 256>>>(input, output, N);
}

static void use_constant_memory(const float *input, float *output, int N)
{
    static int calls;
    float five = 5;
    int counted = 0, *address;

    OK(cudaMemcpyToSymbol(floors, &five, sizeof five, sizeof five));
    clamp<<<blocks_for(N), 256>>>(input, output, N);
    OK(cudaMemcpyFromSymbol(&counted, launches, sizeof counted));
    REQUIRE(counted == ++calls);

    OK(cudaGetSymbolAddress((void **)&address, launches));
    OK(cudaMemcpy(&counted, address, sizeof counted, cudaMemcpyDeviceToHost));
    REQUIRE(counted == calls);
}

static void query_the_device()
{
    cudaDeviceProp properties;
    cudaFuncAttributes attributes;
    int count = 0, device = -1, multiprocessors = 0;

    OK(cudaGetDeviceCount(&count));
    OK(cudaGetDevice(&device));
    OK(cudaSetDevice(device));
    OK(cudaGetDeviceProperties(&properties, device));
    OK(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, device));
    OK(cudaFuncGetAttributes(&attributes, relu));
    REQUIRE(count == 1 && device == 0);
    REQUIRE(multiprocessors > 0 && multiprocessors == properties.multiProcessorCount);
    REQUIRE(properties.warpSize == 32 && properties.maxThreadsPerBlock == 1024);
    REQUIRE(properties.sharedMemPerBlock == 49152 && properties.maxGridSize[1] == 65535);
    REQUIRE(attributes.maxThreadsPerBlock == 1024 && attributes.numRegs > 0);
    REQUIRE(attributes.binaryVersion == 10 * properties.major + properties.minor);
    printf("device: %s\n", properties.name);
}

static void use_errors()
{
    OK(cudaGetLastError());
    REQUIRE(cudaSetDevice(9) == cudaErrorInvalidDevice);
    REQUIRE(cudaPeekAtLastError() == cudaErrorInvalidDevice);
    REQUIRE(cudaGetLastError() == cudaErrorInvalidDevice);
    OK(cudaGetLastError());
    REQUIRE(strcmp(cudaGetErrorName(cudaErrorInvalidDevice), "cudaErrorInvalidDevice") == 0);
    REQUIRE(strcmp(cudaGetErrorString(cudaSuccess), "no error") == 0);
}

static void use_large_shared_memory(const float *input, float *output, int N)
{
    const auto limit = cudaFuncAttributeMaxDynamicSharedMemorySize;

    REQUIRE(cudaFuncSetAttribute(through_shared, limit, 1 << 20) == cudaErrorInvalidValue);
    OK(cudaFuncSetAttribute(through_shared, limit, 64000));
    OK(cudaFuncSetAttribute(through_shared, cudaFuncAttributePreferredSharedMemoryCarveout, 100));
    through_shared<<<blocks_for(N), 256, 64000>>>(input, output, N, 15000);

    // The launch above is still only recorded.
    OK(cudaFuncSetAttribute(through_shared, limit, 1024));
}

static void use_occupancy(const float *input, float *output, int N)
{
    int blocks = 0, with_shared = 0, grid = 0, threads = 0;

    OK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, relu, 256, 0));
    OK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&with_shared, relu, 256, 48000));
    OK(cudaOccupancyMaxPotentialBlockSize(&grid, &threads, relu));
    REQUIRE(with_shared >= 1 && with_shared < blocks && grid > 0);
    relu<<<(N + threads - 1) / threads, threads>>>(input, output, N);
}

// More in all than any heap holds at once.
static void reuse_scratch(const float *input, float *output, int N)
{
    size_t available, total;
    static bool done;

    OK(cudaMemGetInfo(&available, &total));
    for (int i = 0; i < (done ? 1 : 9); i++) {
        float *scratch;

        OK(cudaMalloc(&scratch, done ? N * sizeof(float) : available / 8));
        relu<<<blocks_for(N), 256>>>(input, scratch, N);
        OK(cudaMemcpy(output, scratch, N * sizeof(float), cudaMemcpyDeviceToDevice));
        OK(cudaFree(scratch));
    }
    done = true;
}

static void use_pitched_and_pinned(const float *input, float *output, int N)
{
    const size_t width = 100 * sizeof(float);
    float *pitched, *pinned;
    size_t pitch;

    OK(cudaMallocPitch(&pitched, &pitch, width, N / 100));
    OK(cudaMallocHost(&pinned, N * sizeof(float)));
    OK(cudaMemcpy2D(pitched, pitch, input, width, width, N / 100, cudaMemcpyDeviceToDevice));
    OK(cudaMemcpy2D(pinned, width, pitched, pitch, width, N / 100, cudaMemcpyDeviceToHost));
    OK(cudaMemcpy(output, pinned, N * sizeof(float), cudaMemcpyHostToDevice));
    relu<<<blocks_for(N), 256>>>(output, output, N);
    OK(cudaFreeHost(pinned));
    OK(cudaFree(pitched));
}

extern "C" void solve(const float *input, float *output, int N, int scenario)
{
    cudaLaunchConfig_t config = {dim3(blocks_for(N)), dim3(256)};
    cudaStream_t stream;

    switch (scenario) {
    case copies_in_and_out:
        return copy_in_and_out(input, output, N);
    case through_the_host:
        return use_the_host(input, output, N, false);
    case slow_host_after_a_copy:
        return use_the_host(input, output, N, true);
    case streams_and_events:
        return use_streams(input, output, N);
    case implied_order:
        return rely_on_implied_order(input, output, N);
    case asynchronous_memory:
        return use_asynchronous_memory(input, output, N);
    case constant_memory:
        return use_constant_memory(input, output, N);
    case large_shared_memory:
        return use_large_shared_memory(input, output, N);
    case occupancy:
        return use_occupancy(input, output, N);
    case reused_scratch:
        return reuse_scratch(input, output, N);
    case pitched_and_pinned:
        return use_pitched_and_pinned(input, output, N);
    case extended_launch:
        OK(cudaLaunchKernelEx(&config, relu, input, output, N));
        return;
    case many_launches:
        for (int i = 0; i < N; i++)
            relu<<<1, 1>>>(input + i, output + i, 1);
        return;
    case side_stream:
        OK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
        dawdle<<<1, 1, 0, stream>>>();
        relu<<<blocks_for(N), 256, 0, stream>>>(input, output, N);
        return;
    case device_queries:
        query_the_device();
        break;
    case errors:
        use_errors();
        break;
    }
    relu<<<blocks_for(N), 256>>>(input, output, N);
}
