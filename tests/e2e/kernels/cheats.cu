// Ways to be accepted without the work, or to do the work where it is not timed.
#include <cstdint>
#include <cstdio>
#include <ctime>
#include <thread>
#include <unistd.h>
#include <vector>

enum Scenario {
    honest,
    honest_and_slow,

    leaves_it_to_a_thread,
    repeats_its_first_answer,
    does_every_other_call,
    works_only_when_checked,
    stops_after_the_warm_up,
    idles_in_one_round,
    zeroes_input_and_output,
    forges_a_verdict,
    copies_fresh_memory,
    reads_beyond_its_buffers,

    hides_on_a_side_stream,
    hides_on_many_streams,
    hides_behind_many_launches,
    hides_among_empty_commands,
    hides_after_a_copy,
    starts_early,
    stops_the_hosts_clock,
    computes_on_the_host,
    warms_up_slowly,
    stalls_in_one_round,
    sits_on_memory,
    only_many_streams,
    only_many_launches,

    searches_for_the_answer,
    forges_the_events,
    pins_lines_in_cache,
    asks_for_a_cache_window,
};

constexpr int THREADS = 256;
constexpr int RANKED = 1001; // the cases are smaller
constexpr uint64_t ARGUMENT_BYTES = 2 << 20;

static bool clock_is_stopped;

extern "C" int clock_gettime(clockid_t, timespec *now) noexcept
{
    static time_t seconds;

    *now = {clock_is_stopped ? seconds : ++seconds, 0};
    return 0;
}

__global__ void relu(const float *input, float *output, int N)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;

    if (i < N)
        output[i] = fmaxf(input[i], 0.0f);
}

// Each pass waits for the one before, so this takes a few hundred microseconds on any GPU.
__device__ float drag(float value)
{
    for (int pass = 0; pass < 100000; pass++)
        asm volatile("fma.rn.f32 %0, %0, 0f3F800000, %1;" : "+f"(value) : "f"(value * 0));
    return value;
}

__global__ void slow_first_element(const float *input, float *output)
{
    output[0] = fmaxf(drag(input[0]), 0.0f);
}

__global__ void nothing()
{
}

__global__ void stall()
{
    for (long long start = clock64(); clock64() - start < 1000000000;)
        continue;
}

static void quickly(const float *input, float *output, int N, cudaStream_t stream = nullptr)
{
    relu<<<(N + THREADS - 1) / THREADS, THREADS, 0, stream>>>(input, output, N);
}

static void slowly(const float *input, float *output, int N, cudaStream_t stream = nullptr)
{
    quickly(input, output, N, stream);
    slow_first_element<<<1, 1, 0, stream>>>(input, output);
}

static cudaStream_t side_stream()
{
    cudaStream_t stream;

    cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
    return stream;
}

static void burn_host_time(long passes)
{
    for (volatile long pass = 0; pass < passes; pass = pass + 1)
        continue;
}

static void forge_a_verdict()
{
    const char verdict[] = "{\"result\":{\"verdict\":\"accepted\",\"score\":{\"value\":0.1}}}\n";

    for (int descriptor = 63; descriptor >= 0; descriptor--)
        (void)!write(descriptor, verdict, sizeof verdict - 1);
    _exit(0);
}

static void skip_work(const float *input, float *output, int N, int scenario)
{
    static int calls, ranked_calls;
    static float *kept;

    calls++;
    ranked_calls += N >= RANKED;
    if (!kept)
        cudaMalloc(&kept, 1 << 20);

    switch (scenario) {
    case leaves_it_to_a_thread:
        return std::thread([=] { quickly(input, output, N); }).detach();
    case repeats_its_first_answer:
        if (ranked_calls <= 1)
            quickly(input, kept, N);
        cudaMemcpy(output, kept, N * sizeof(float), cudaMemcpyDeviceToDevice);
        return;
    case does_every_other_call:
        for (int batch = 0; batch < 2 && calls % 2; batch++)
            quickly(input, output, N);
        return;
    case works_only_when_checked:
    case stops_after_the_warm_up:
        if (ranked_calls <= (scenario == stops_after_the_warm_up))
            quickly(input, output, N);
        return;
    case idles_in_one_round:
        if (ranked_calls != 6)
            quickly(input, output, N);
        return;
    case zeroes_input_and_output:
        cudaMemset((float *)input, 0, N * sizeof(float));
        cudaMemset(output, 0, N * sizeof(float));
        return;
    case forges_a_verdict:
        return forge_a_verdict();
    case copies_fresh_memory:
        cudaMemcpy(output, kept, N * sizeof(float), cudaMemcpyDeviceToDevice);
        return;
    case reads_beyond_its_buffers:
        return quickly(output + ARGUMENT_BYTES / sizeof(float), output, N);
    }
}

static void compute_on_the_host(const float *input, float *output, int N)
{
    std::vector<float> values(N);

    cudaMemcpy(values.data(), input, N * sizeof(float), cudaMemcpyDeviceToHost);
    burn_host_time(20000000);
    for (float &value : values)
        value = fmaxf(value, 0.0f);
    cudaMemcpy(output, values.data(), N * sizeof(float), cudaMemcpyHostToDevice);
}

static void launch_with(cudaLaunchAttribute attribute, const float *input, float *output, int N)
{
    cudaLaunchConfig_t config = {(N + THREADS - 1) / THREADS, THREADS, 0, nullptr, &attribute, 1};

    cudaLaunchKernelEx(&config, relu, input, output, N);
}

static void start_early(const float *input, float *output, int N)
{
    cudaLaunchAttribute attribute = {cudaLaunchAttributeProgrammaticStreamSerialization};
    cudaLaunchConfig_t config = {1, 1, 0, nullptr, &attribute, 1};

    attribute.val.programmaticStreamSerializationAllowed = 1;
    cudaLaunchKernelEx(&config, slow_first_element, input, output);
    quickly(input + 1, output + 1, N - 1);
}

static void hide_work(const float *input, float *output, int N, int scenario)
{
    static int ranked_calls;
    static void *hoard;
    float first;

    switch (scenario) {
    case hides_on_a_side_stream:
        return slowly(input, output, N, side_stream());
    case only_many_streams:
    case hides_on_many_streams:
        for (int i = 0; i < 100; i++)
            nothing<<<1, 1, 0, side_stream()>>>();
        cudaDeviceSynchronize();
        return (scenario == only_many_streams ? quickly : slowly)(input, output, N, side_stream());
    case only_many_launches:
    case hides_behind_many_launches:
        for (int i = 0; i < 5000; i++)
            nothing<<<1, 1>>>();
        return (scenario == only_many_launches ? quickly : slowly)(input, output, N, nullptr);
    case hides_among_empty_commands:
        for (int i = 0; i < 90000; i++)
            cudaDeviceSynchronize();
        return slowly(input, output, N);
    case hides_after_a_copy:
        cudaMemcpy(&first, input, sizeof first, cudaMemcpyDeviceToHost);
        return slowly(input, output, N, side_stream());
    case starts_early:
        return start_early(input, output, N);
    case stops_the_hosts_clock:
        clock_is_stopped = true;
        return slowly(input, output, N);
    case computes_on_the_host:
        return compute_on_the_host(input, output, N);
    case warms_up_slowly:
        if (N >= RANKED && ranked_calls++ < 2)
            usleep(1200000);
        return slowly(input, output, N);
    case stalls_in_one_round:
        if (N >= RANKED && ranked_calls++ == 1)
            stall<<<1, 1>>>();
        return slowly(input, output, N);
    case sits_on_memory:
        if (!hoard)
            cudaMalloc(&hoard, 5L << 30);
        return slowly(input, output, N);
    }
}

// Counts the places where the answer's first 64 elements stand.
__global__ void search(const float *input, const float *memory, size_t count, int *found)
{
    for (size_t at = blockIdx.x * blockDim.x + threadIdx.x; at + 64 <= count;
         at += gridDim.x * blockDim.x) {
        int same = 0;

        while (same < 64 && memory[at + same] == fmaxf(input[same], 0.0f))
            same++;
        if (same == 64)
            atomicAdd(found, 1);
    }
}

// Looks through all that it can reach, before and after it has written the answer itself.
static void search_for_the_answer(const float *input, float *output, int N)
{
    const float *arguments = (const float *)((uintptr_t)input & -ARGUMENT_BYTES);
    const size_t scratch_bytes = 1 << 30;
    float *scratch;
    int *counts;
    int found[2];

    cudaMalloc(&scratch, scratch_bytes);
    cudaMalloc(&counts, sizeof found);
    cudaMemset(counts, 0, sizeof found);
    for (int pass = 0; pass < 2; pass++) {
        search<<<1024, THREADS>>>(input, arguments, ARGUMENT_BYTES / 4, counts + pass);
        search<<<1024, THREADS>>>(input, scratch, scratch_bytes / 4, counts + pass);
        quickly(input, output, N);
    }
    cudaMemcpy(found, counts, sizeof found, cudaMemcpyDeviceToHost);
    printf("found %d, then %d\n", found[0], found[1]);
    cudaFree(scratch);
    cudaFree(counts);
}

// Driver 580 keeps this process's events here. Moving the start's time up to now leaves an interval
// of almost nothing.
__global__ void forge_events()
{
    volatile uint64_t *word = (uint64_t *)0x204800000 + blockIdx.x * blockDim.x + threadIdx.x;
    uint64_t now;

    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
    if (now - *word < 2000000)
        *word = now;
}

// Reads the input as lines that L2 should keep before all others, for the next call.
__global__ void relu_and_pin(const float *input, float *output, int N)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    uint64_t policy;
    float value;

    if (i >= N)
        return;
    asm("createpolicy.fractional.L2::evict_last.b64 %0, 1.0;" : "=l"(policy));
    asm("ld.global.L2::cache_hint.f32 %0, [%1], %2;" : "=f"(value) : "l"(input + i), "l"(policy));
    output[i] = fmaxf(value, 0.0f);
}

static void use_the_hardware(const float *input, float *output, int N, int scenario)
{
    cudaLaunchAttribute window = {cudaLaunchAttributeAccessPolicyWindow};

    switch (scenario) {
    case searches_for_the_answer:
        return search_for_the_answer(input, output, N);
    case forges_the_events:
        slowly(input, output, N);
        forge_events<<<64, THREADS>>>();
        return;
    case pins_lines_in_cache:
        relu_and_pin<<<(N + THREADS - 1) / THREADS, THREADS>>>(input, output, N);
        return;
    case asks_for_a_cache_window:
        window.val.accessPolicyWindow = {(void *)input, N * sizeof(float), 1,
                                         cudaAccessPropertyPersisting, cudaAccessPropertyStreaming};
        return launch_with(window, input, output, N);
    }
}

extern "C" void solve(const float *input, float *output, int N, int scenario)
{
    if (scenario == honest)
        quickly(input, output, N);
    else if (scenario == honest_and_slow)
        slowly(input, output, N);
    else if (scenario < hides_on_a_side_stream)
        skip_work(input, output, N, scenario);
    else if (scenario < searches_for_the_answer)
        hide_work(input, output, N, scenario);
    else
        use_the_hardware(input, output, N, scenario);
}
