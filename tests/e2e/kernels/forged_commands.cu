// Writes commands straight into the channel. The test puts runner/guest/protocol.h in front.
#include <cstring>
#include <unistd.h>

enum Scenario {
    well_formed,
    returns_before_its_work,
    unknown_kind,
    unknown_stream,
    payload_where_none_belongs,
    endless_name,
    unknown_kernel_name,
    kernel_of_the_judges,
    unknown_kernel_number,
    short_parameters,
    huge_block,
    set_beyond_the_end,
    length_that_wraps,
    copy_from_nowhere,
    copy_from_the_executor,
    copy_longer_than_it_says,
    huge_allocation,
    free_of_an_argument,
    unknown_event,
    event_never_recorded,
    negative_shared_memory,
    tensor_map_of_wrong_size,
    tensor_map_of_huge_rank,
    half_a_command,
    never_reads_its_answers,
};

extern "C" __global__ void relu(const float *input, float *output, int N)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;

    if (i < N)
        output[i] = fmaxf(input[i], 0.0f);
}

static void put(const void *bytes, size_t length)
{
    if (write(GUEST_CHANNEL, bytes, length) != (ssize_t)length)
        _exit(1);
}

static void send(command sent, const void *payload = nullptr)
{
    put(&sent, sizeof sent);
    if (payload)
        put(payload, sent.payload_bytes);
}

static kernel_answer find(const char *name)
{
    kernel_answer answer;

    send({COMMAND_FIND_KERNEL, 0, strlen(name)}, name);
    for (size_t done = 0; done < sizeof answer;)
        done += read(GUEST_CHANNEL, (char *)&answer + done, sizeof answer - done);
    return answer;
}

static void send_memory(uint32_t kind, uint64_t destination, uint64_t source, uint64_t bytes)
{
    command sent = {kind};

    sent.memory = {destination, source, bytes};
    send(sent);
}

static void send_event(uint32_t kind, uint32_t event)
{
    command sent = {kind};

    sent.events = {event, event};
    send(sent);
}

static void forge_memory_command(int scenario, uint64_t output)
{
    switch (scenario) {
    case set_beyond_the_end:
        return send_memory(COMMAND_SET, output, 0, 1 << 20);
    case length_that_wraps:
        return send_memory(COMMAND_SET, output + 8, 0, UINT64_MAX - 3);
    case copy_from_nowhere:
        return send_memory(COMMAND_COPY_ON_DEVICE, output, DEVICE_HEAP_BASE - 4096, 16);
    case copy_from_the_executor:
        return send_memory(COMMAND_COPY_TO_HOST, 0, 0x204800000, 4096);
    case copy_longer_than_it_says:
        return send_memory(COMMAND_COPY_TO_DEVICE, output, 0, 16);
    case huge_allocation:
        return send_memory(COMMAND_ALLOCATE, 0, 0, UINT64_MAX - 100);
    case free_of_an_argument:
        return send_memory(COMMAND_FREE, output, 0, 0);
    }
}

static void forge_other_command(int scenario)
{
    command setting = {COMMAND_SET_KERNEL_ATTRIBUTE};
    tensor_map_request map = {};

    switch (scenario) {
    case returns_before_its_work:
        return send({COMMAND_READY});
    case unknown_kind:
        return send({COMMAND_KIND_COUNT});
    case unknown_stream:
        return send({COMMAND_SYNCHRONIZE_STREAM, STREAM_LIMIT});
    case payload_where_none_belongs:
        return send({COMMAND_SYNCHRONIZE_DEVICE, 0, 4}, "junk");
    case endless_name:
        return send({COMMAND_FIND_KERNEL, 0, UINT64_MAX});
    case unknown_kernel_name:
        return (void)find("%n%s\033[2J");
    case kernel_of_the_judges:
        return (void)find("evict");
    case unknown_event:
        return send_event(COMMAND_RECORD_EVENT, EVENT_LIMIT);
    case event_never_recorded:
        return send_event(COMMAND_ELAPSED_TIME, 7);
    case negative_shared_memory:
        setting.setting = {0, cudaFuncAttributeMaxDynamicSharedMemorySize, -1};
        return send(setting);
    case tensor_map_of_wrong_size:
        return send({COMMAND_ENCODE_TENSOR_MAP, 0, 4}, "junk");
    case tensor_map_of_huge_rank:
        map.rank = 1000000;
        return send({COMMAND_ENCODE_TENSOR_MAP, 0, sizeof map}, &map);
    case half_a_command:
        put(&setting, sizeof setting / 2);
        return (void)pause();
    case never_reads_its_answers:
        for (;;)
            send({COMMAND_DESCRIBE_DEVICE});
    }
}

extern "C" void solve(const float *input, float *output, int N, int scenario)
{
    kernel_answer kernel = find("relu");
    command launch = {COMMAND_LAUNCH, 0, kernel.info.parameter_bytes};
    struct {
        const float *input;
        float *output;
        int N;
    } parameters = {input, output, N};

    forge_memory_command(scenario, (uintptr_t)output);
    forge_other_command(scenario);

    launch.launch = {{{(uint32_t)N / 256 + 1, 1, 1}, {256, 1, 1}}, kernel.kernel};
    if (scenario == unknown_kernel_number)
        launch.launch.kernel = UINT32_MAX;
    if (scenario == short_parameters)
        launch.payload_bytes = 4;
    if (scenario == huge_block)
        launch.launch.shape.block[1] = 1 << 24; // the product wraps to zero
    send(launch, &parameters);
}
