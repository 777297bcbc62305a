#include "runner/executor/commands.h"

#include "base/clock.h"
#include "base/list.h"
#include "runner/emulator/ptx/demangle.h"
#include "runner/executor/host_race.h"
#include "runner/executor/launch_check.h"

#include <inttypes.h>
#include <stdio.h>

#define KERNEL_LIMIT 4096
#define READ_BACK_BYTES (4 * MIB)

static bool fail_malformed(struct fault *fault)
{
    return fail_fault(fault, FAULT_RUNTIME_CALL,
                      "The host code sent the judge a malformed command. It may have overwritten "
                      "memory that is not its own.");
}

static bool answer(struct executor *executor, const void *bytes, size_t length, struct fault *fault)
{
    return channel_write(&executor->channel, bytes, length, fault);
}

static bool record(struct executor *executor, const struct command *command, struct fault *fault)
{
    return recording_add(&executor->recording, &(struct operation){.command = *command}, fault);
}

/* Records the command with the next command->payload_bytes of the channel. */
static bool record_with_payload(struct executor *executor, const struct command *command,
                                const struct kernel *kernel, struct fault *fault)
{
    void *payload;

    return recording_reserve(&executor->recording, command->payload_bytes, &payload, fault) &&
           channel_read(&executor->channel, payload, command->payload_bytes, fault) &&
           recording_add(&executor->recording, &(struct operation){*command, kernel, payload},
                         fault);
}

static bool read_name(struct executor *executor, const struct command *command, char **name,
                      struct fault *fault)
{
    if (command->payload_bytes > SYMBOL_NAME_LIMIT)
        return fail_malformed(fault);

    *name = xcalloc(command->payload_bytes + 1, 1);
    return channel_read(&executor->channel, *name, command->payload_bytes, fault);
}

static struct kernel *kernel_at(struct executor *executor, uint32_t index)
{
    return index < executor->kernel_count ? &executor->kernels[index]->kernel : NULL;
}

/* `action` reads as in "cudaMemcpy reads". */
static bool check_range(const struct executor *executor, const char *action, uint64_t address,
                        uint64_t bytes, struct fault *fault)
{
    const struct region *region = region_find(&executor->backend->memory, address, 0);

    if (!region)
        return fail_fault(fault, FAULT_OUT_OF_BOUNDS,
                          "%s address 0x%" PRIx64 ", which is not in device memory that is yours.",
                          action, address);
    if (region->kind == REGION_FREED)
        return fail_fault(fault, FAULT_OUT_OF_BOUNDS, "%s %s after it was freed.", action,
                          region->name);

    uint64_t offset = address - region->address;
    if (bytes > region->size - offset)
        return fail_fault(fault, FAULT_OUT_OF_BOUNDS,
                          "%s %s bytes from byte %s of %s, which has %s bytes. Check the size.",
                          action, count_label(bytes).text, count_label(offset).text, region->name,
                          count_label(region->size).text);
    return true;
}

static bool describe_device(struct executor *executor, const struct command *command,
                            struct fault *fault)
{
    (void)command;
    return answer(executor, &executor->backend->facts, sizeof executor->backend->facts, fault);
}

static bool add_kernel(struct executor *executor, const char *symbol, struct fault *fault)
{
    struct backend *backend = executor->backend;
    struct kernel kernel = {0};

    if (executor->kernel_count == KERNEL_LIMIT)
        return fail_fault(fault, FAULT_UNSUPPORTED, "The file uses more than %d kernels.",
                          KERNEL_LIMIT);

    snprintf(kernel.name, sizeof kernel.name, "%s", demangle_string(symbol).text);
    if (!backend->calls->find_kernel(backend, symbol, &kernel, fault))
        return false;

    uint32_t shared = (uint32_t)backend->facts.attributes[ATTRIBUTE_SHARED_PER_BLOCK];
    if (kernel.info.static_shared_bytes < shared)
        kernel.dynamic_shared_limit = shared - kernel.info.static_shared_bytes;
    kernel.dynamic_shared_peak = kernel.dynamic_shared_limit;

    struct known_kernel *known = xcalloc(1, sizeof *known);
    *known = (struct known_kernel){xstrdup(symbol), kernel};
    *APPEND(executor->kernels, executor->kernel_count) = known;
    return true;
}

static bool find_kernel(struct executor *executor, const struct command *command,
                        struct fault *fault)
{
    AUTO_FREE char *symbol = NULL;
    uint32_t index = 0;

    if (!read_name(executor, command, &symbol, fault))
        return false;

    while (index < executor->kernel_count &&
           !string_equal(executor->kernels[index]->symbol, symbol))
        index++;
    if (index == executor->kernel_count && !add_kernel(executor, symbol, fault))
        return false;

    struct kernel_answer found = {index, executor->kernels[index]->kernel.info};
    return answer(executor, &found, sizeof found, fault);
}

static bool find_symbol(struct executor *executor, const struct command *command,
                        struct fault *fault)
{
    struct backend *backend = executor->backend;
    AUTO_FREE char *symbol = NULL;
    struct symbol_answer found;

    if (!read_name(executor, command, &symbol, fault) ||
        !backend->calls->find_symbol(backend, symbol, &found, fault))
        return false;

    if (!region_find(&backend->memory, found.address, found.bytes)) {
        struct region region = {.address = found.address, .size = found.bytes};

        region.kind = REGION_SYMBOL;
        snprintf(region.name, sizeof region.name, "%s", demangle_string(symbol).text);
        region_add(&backend->memory, &region);
    }
    return answer(executor, &found, sizeof found, fault);
}

static bool set_kernel_attribute(struct executor *executor, const struct command *command,
                                 struct fault *fault)
{
    struct backend *backend = executor->backend;
    struct kernel *kernel = kernel_at(executor, command->setting.kernel);
    int32_t value = command->setting.value;

    if (!kernel)
        return fail_malformed(fault);

    if (command->setting.attribute == KERNEL_DYNAMIC_SHARED_LIMIT) {
        if (value < 0 || value > backend->facts.attributes[ATTRIBUTE_SHARED_PER_BLOCK_OPT_IN])
            return fail_malformed(fault);

        kernel->dynamic_shared_limit = (uint64_t)value;
        if (kernel->dynamic_shared_limit <= kernel->dynamic_shared_peak)
            return true;
        kernel->dynamic_shared_peak = kernel->dynamic_shared_limit;
    }
    return backend->calls->set_kernel_attribute(backend, kernel, command->setting.attribute, value,
                                                fault);
}

static bool occupancy(struct executor *executor, const struct command *command, struct fault *fault)
{
    const struct kernel *kernel = kernel_at(executor, command->launch.kernel);
    const struct launch_shape *shape = &command->launch.shape;
    int32_t blocks = 0;

    if (!kernel || shape->block[0] == 0)
        return fail_malformed(fault);

    if (shape->block[0] <= kernel->info.max_threads &&
        shape->dynamic_shared_bytes <= kernel->dynamic_shared_limit)
        blocks = executor->backend->calls->occupancy(executor->backend, kernel, shape->block[0],
                                                     shape->dynamic_shared_bytes);
    return answer(executor, &blocks, sizeof blocks, fault);
}

static bool fail_without_gpu(const char *what, struct fault *fault)
{
    return fail_fault(fault, FAULT_UNSUPPORTED,
                      "The emulator lacks %s, which came with Hopper. Grade it on such a GPU.",
                      what);
}

static bool cluster_occupancy(struct executor *executor, const struct command *command,
                              struct fault *fault)
{
    struct backend *backend = executor->backend;
    const struct kernel *kernel = kernel_at(executor, command->launch.kernel);

    if (!kernel)
        return fail_malformed(fault);
    if (!backend->calls->cluster_occupancy)
        return fail_without_gpu("clusters", fault);

    int32_t count = backend->calls->cluster_occupancy(backend, kernel, command);
    return answer(executor, &count, sizeof count, fault);
}

static bool encode_tensor_map(struct executor *executor, const struct command *command,
                              struct fault *fault)
{
    struct backend *backend = executor->backend;
    struct tensor_map_request request;
    struct tensor_map_answer encoded = {0};

    if (command->payload_bytes != sizeof request)
        return fail_malformed(fault);
    if (!channel_read(&executor->channel, &request, sizeof request, fault))
        return false;
    if (request.rank == 0 || request.rank > TENSOR_RANK_LIMIT)
        return fail_malformed(fault);
    if (!backend->calls->encode_tensor_map)
        return fail_without_gpu("tensor maps", fault);

    backend->calls->encode_tensor_map(backend, &request, &encoded);
    return answer(executor, &encoded, sizeof encoded, fault);
}

static bool name_missing_call(struct executor *executor, const struct command *command,
                              struct fault *fault)
{
    AUTO_FREE char *name = NULL;

    return read_name(executor, command, &name, fault) &&
           fail_fault(fault, FAULT_UNSUPPORTED,
                      "The solution asks for the driver's %.100s, which this judge does not have. "
                      "It has cuTensorMapEncodeTiled and cuTensorMapEncodeIm2col.",
                      name);
}

static bool allocate(struct executor *executor, const struct command *command, struct fault *fault)
{
    double started = clock_seconds();
    uint64_t address;
    bool recycled;

    if (!heap_allocate(&executor->heap, command->memory.bytes, &address, &recycled, fault))
        return false;

    /* This work is the host code's, or a loop of allocations would outlast every limit. */
    executor->channel.seconds_left -= clock_seconds() - started;
    if (recycled && !record(executor, &(struct command){.kind = COMMAND_SYNCHRONIZE_DEVICE}, fault))
        return false;
    return answer(executor, &address, sizeof address, fault);
}

static bool release(struct executor *executor, const struct command *command, struct fault *fault)
{
    /* The emulator checks it against the work of other streams. */
    if (executor->backend->runs_at_once && !record(executor, command, fault))
        return false;
    return heap_free(&executor->heap, command->memory.destination, fault);
}

static bool set(struct executor *executor, const struct command *command, struct fault *fault)
{
    return check_range(executor, "cudaMemset writes", command->memory.destination,
                       command->memory.bytes, fault) &&
           record(executor, command, fault);
}

static bool check_source(struct executor *executor, const struct command *command,
                         struct fault *fault)
{
    return check_range(executor, "cudaMemcpy reads", command->memory.source, command->memory.bytes,
                       fault);
}

static bool check_destination(struct executor *executor, const struct command *command,
                              struct fault *fault)
{
    return check_range(executor, "cudaMemcpy writes", command->memory.destination,
                       command->memory.bytes, fault);
}

static bool copy_on_device(struct executor *executor, const struct command *command,
                           struct fault *fault)
{
    return check_source(executor, command, fault) && check_destination(executor, command, fault) &&
           record(executor, command, fault);
}

static bool copy_to_device(struct executor *executor, const struct command *command,
                           struct fault *fault)
{
    if (command->payload_bytes != command->memory.bytes)
        return fail_malformed(fault);
    if (!check_destination(executor, command, fault))
        return false;

    for (uint64_t done = 0; done < command->memory.bytes; done += PAYLOAD_LIMIT) {
        uint64_t left = command->memory.bytes - done;
        struct command piece = *command;

        piece.memory.destination += done;
        piece.memory.bytes = piece.payload_bytes = left < PAYLOAD_LIMIT ? left : PAYLOAD_LIMIT;
        if (!record_with_payload(executor, &piece, NULL, fault))
            return false;
    }
    return true;
}

/* Runs what is recorded, for a command whose answer depends on it. */
static bool reveal(struct executor *executor, struct fault *fault)
{
    executor->reveals++;
    return recording_replay(&executor->recording, false, fault);
}

static bool copy_to_host(struct executor *executor, const struct command *command,
                         struct fault *fault)
{
    static unsigned char piece[READ_BACK_BYTES];
    struct backend *backend = executor->backend;

    if (!check_source(executor, command, fault) || !reveal(executor, fault))
        return false;

    for (uint64_t done = 0; done < command->memory.bytes; done += sizeof piece) {
        uint64_t left = command->memory.bytes - done;
        struct command part = *command;

        part.memory.source += done;
        part.memory.bytes = left < sizeof piece ? left : sizeof piece;
        if (!backend->calls->read(backend, &part, piece, fault) ||
            !answer(executor, piece, part.memory.bytes, fault))
            return false;
    }
    return true;
}

static bool launch(struct executor *executor, const struct command *command, struct fault *fault)
{
    const struct kernel *kernel = kernel_at(executor, command->launch.kernel);
    const struct launch_shape *shape = &command->launch.shape;

    if (!kernel || command->payload_bytes != kernel->info.parameter_bytes)
        return fail_malformed(fault);

    if (launch_is_empty(shape)) {
        AUTO_FREE void *unused = xcalloc(command->payload_bytes, 1);

        if (executor->warning.kind == FAULT_NONE) {
            launch_explain_empty(kernel, shape, &executor->warning);
            executor->warning.site = command->site;
        }
        return channel_read(&executor->channel, unused, command->payload_bytes, fault);
    }
    return launch_check(&executor->backend->facts, kernel, shape, fault) &&
           record_with_payload(executor, command, kernel, fault);
}

static bool was_recorded(const struct executor *executor, uint32_t event)
{
    return event < EVENT_LIMIT && executor->event_recorded[event];
}

static bool record_event(struct executor *executor, const struct command *command,
                         struct fault *fault)
{
    if (command->events.first >= EVENT_LIMIT)
        return fail_malformed(fault);

    executor->event_recorded[command->events.first] = true;
    executor->event_has_time[command->events.first] = !command->events.untimed;
    return record(executor, command, fault);
}

static bool wait_for_event(struct executor *executor, const struct command *command,
                           struct fault *fault)
{
    if (!was_recorded(executor, command->events.first))
        return fail_malformed(fault);
    return record(executor, command, fault);
}

static bool elapsed_time(struct executor *executor, const struct command *command,
                         struct fault *fault)
{
    struct backend *backend = executor->backend;
    uint32_t first = command->events.first;
    uint32_t second = command->events.second;
    float milliseconds;

    if (!was_recorded(executor, first) || !was_recorded(executor, second) ||
        !executor->event_has_time[first] || !executor->event_has_time[second])
        return fail_malformed(fault);
    return reveal(executor, fault) &&
           backend->calls->elapsed(backend, first, second, &milliseconds, fault) &&
           answer(executor, &milliseconds, sizeof milliseconds, fault);
}

static bool stop(struct executor *executor, const struct command *command, struct fault *fault)
{
    (void)command;
    executor->channel.closed = true;
    return fail_fault(fault, FAULT_CRASH, "The host code gave up before solve had returned.");
}

static bool report_race(struct executor *executor, const struct command *command,
                        struct fault *fault)
{
    struct host_race race;

    if (command->payload_bytes != sizeof race)
        return fail_malformed(fault);
    if (!channel_read(&executor->channel, &race, sizeof race, fault))
        return false;
    if (race.kind == HOST_RACE_NONE || race.kind >= HOST_RACE_KIND_COUNT)
        return fail_malformed(fault);

    executor->race = host_race_note(&race, &command->site);
    executor->has_race = true;
    return true;
}

static const struct {
    bool (*serve)(struct executor *, const struct command *, struct fault *);
    bool has_payload;
} handlers[COMMAND_KIND_COUNT] = {
    [COMMAND_DESCRIBE_DEVICE] = {describe_device},
    [COMMAND_FIND_KERNEL] = {find_kernel, true},
    [COMMAND_FIND_SYMBOL] = {find_symbol, true},
    [COMMAND_SET_KERNEL_ATTRIBUTE] = {set_kernel_attribute},
    [COMMAND_OCCUPANCY] = {occupancy},
    [COMMAND_ALLOCATE] = {allocate},
    [COMMAND_FREE] = {release},
    [COMMAND_SET] = {set},
    [COMMAND_COPY_ON_DEVICE] = {copy_on_device},
    [COMMAND_COPY_TO_DEVICE] = {copy_to_device, true},
    [COMMAND_COPY_TO_HOST] = {copy_to_host},
    [COMMAND_LAUNCH] = {launch, true},
    [COMMAND_SYNCHRONIZE_DEVICE] = {record},
    [COMMAND_SYNCHRONIZE_STREAM] = {record},
    [COMMAND_SYNCHRONIZE_EVENT] = {wait_for_event},
    [COMMAND_RECORD_EVENT] = {record_event},
    [COMMAND_WAIT_EVENT] = {wait_for_event},
    [COMMAND_ELAPSED_TIME] = {elapsed_time},
    [COMMAND_ACTIVE_CLUSTERS] = {cluster_occupancy},
    [COMMAND_LARGEST_CLUSTER] = {cluster_occupancy},
    [COMMAND_ENCODE_TENSOR_MAP] = {encode_tensor_map, true},
    [COMMAND_NAME_MISSING_CALL] = {name_missing_call, true},
    [COMMAND_STOP] = {stop},
    [COMMAND_REPORT_RACE] = {report_race, true},
};

/* Not for running out of time, nor for a failure of the recorded work that it only set going. */
static bool is_to_blame(const struct executor *executor, const struct fault *fault)
{
    return fault->kind != FAULT_TIME &&
           (executor->backend->runs_at_once || !executor->recording.replay_failed);
}

bool commands_serve(struct executor *executor, struct fault *fault)
{
    for (;;) {
        struct command command;

        if (!channel_read(&executor->channel, &command, sizeof command, fault))
            return false;
        if (command.kind >= COMMAND_KIND_COUNT || command.stream >= STREAM_LIMIT ||
            (command.payload_bytes > 0 && !handlers[command.kind].has_payload))
            return fail_malformed(fault);

        if (command.kind == COMMAND_READY)
            return recording_replay(&executor->recording, true, fault);
        if (handlers[command.kind].serve(executor, &command, fault))
            continue;

        if (is_to_blame(executor, fault))
            fault->site = command.site;
        return false;
    }
}
