#include "runner/gpu/replay.h"

#include "base/memory.h"
#include "runner/gpu/status.h"

#include <string.h>

/* A held stream's queue is finite. Beyond this the device runs while the rest is enqueued. */
#define HELD_OPERATIONS 512
#define HOLD_PATIENCE_NS 100000000

#define EVICTION_FACTOR 4 /* times the size of L2 */
#define EVICTION_THREADS 256
#define EVICTION_BLOCKS_PER_MULTIPROCESSOR 8
#define EVICTION_ITEM_BYTES 16

#define HOST_MEMORY_MAPPED 2
#define STREAM_NON_BLOCKING 1
#define EVENT_UNTIMED 2
#define LAUNCH_COOPERATIVE 2
#define LAUNCH_CLUSTER 4

bool replayer_load(struct replayer *replayer, const void *tools, struct fault *fault)
{
    const char *action = "set up the timer";
    struct gpu_module *module;
    void *flag;

    if (!gpu_check(driver.module_load(&module, tools), action, fault) ||
        !gpu_check(driver.module_function(&replayer->hold, module, "hold"), action, fault) ||
        !gpu_check(driver.module_function(&replayer->evict, module, "evict"), action, fault) ||
        !gpu_check(driver.allocate_host(&flag, sizeof(uint32_t), HOST_MEMORY_MAPPED), action,
                   fault))
        return false;

    replayer->released = flag;
    return gpu_check(driver.event_create(&replayer->start, 0), action, fault) &&
           gpu_check(driver.event_create(&replayer->stop, 0), action, fault) &&
           gpu_check(driver.event_create(&replayer->marker, EVENT_UNTIMED), action, fault);
}

bool replayer_begin_call(struct replayer *replayer, const struct backend *backend, bool timed,
                         struct fault *fault)
{
    const int32_t *attributes = backend->facts.attributes;
    const char *action = "allocate the buffer that evicts L2";

    replayer->timed = timed;
    replayer->clock_running = false;
    if (!timed || replayer->eviction_buffer)
        return true;

    replayer->eviction_bytes =
        round_up((uint64_t)attributes[ATTRIBUTE_L2_BYTES] * EVICTION_FACTOR, GPU_PAGE);
    replayer->eviction_blocks =
        (uint32_t)attributes[ATTRIBUTE_MULTIPROCESSORS] * EVICTION_BLOCKS_PER_MULTIPROCESSOR;
    return gpu_check(driver.allocate(&replayer->eviction_buffer, replayer->eviction_bytes), action,
                     fault) &&
           gpu_check(driver.set_bytes(replayer->eviction_buffer, 0, replayer->eviction_bytes, NULL),
                     action, fault);
}

static int create_handles(struct replayer *replayer, const struct operation *operations,
                          size_t count)
{
    int status = DRIVER_SUCCESS;

    memset(replayer->in_replay, false, sizeof replayer->in_replay);
    for (size_t i = 0; i < count && !status; i++) {
        const struct command *command = &operations[i].command;
        unsigned flags = command->stream >= FIRST_NON_BLOCKING_STREAM ? STREAM_NON_BLOCKING : 0;

        replayer->in_replay[command->stream] = command->stream != 0;
        if (command->stream != 0 && !replayer->streams[command->stream])
            status = driver.stream_create(&replayer->streams[command->stream], flags);
        if (!status && command->kind == COMMAND_RECORD_EVENT &&
            !replayer->events[command->events.first])
            status = driver.event_create(&replayer->events[command->events.first], 0);
    }
    return status;
}

static bool has_other_streams(const struct replayer *replayer)
{
    for (size_t i = 1; i < STREAM_LIMIT; i++) {
        if (replayer->in_replay[i])
            return true;
    }
    return false;
}

/* Later work on every stream follows the event. */
static int all_wait_for(struct replayer *replayer, struct gpu_event *event)
{
    int status = DRIVER_SUCCESS;

    if (!has_other_streams(replayer))
        return status;

    for (size_t i = 0; i < STREAM_LIMIT && !status; i++) {
        if (i == 0 || replayer->in_replay[i])
            status = driver.stream_wait(replayer->streams[i], event, 0);
    }
    return status;
}

/* Later work on every stream follows all earlier work on this one. */
static int all_follow(struct replayer *replayer, struct gpu_stream *stream)
{
    if (!has_other_streams(replayer))
        return DRIVER_SUCCESS;

    int status = driver.event_record(replayer->marker, stream);
    return status ? status : all_wait_for(replayer, replayer->marker);
}

/* Later work on the default stream follows all earlier work on every stream. */
static int join(struct replayer *replayer)
{
    int status = DRIVER_SUCCESS;

    for (size_t i = 1; i < STREAM_LIMIT && !status; i++) {
        if (!replayer->in_replay[i])
            continue;
        status = driver.event_record(replayer->marker, replayer->streams[i]);
        if (!status)
            status = driver.stream_wait(NULL, replayer->marker, 0);
    }
    return status;
}

static int launch(const struct operation *operation, struct gpu_stream *stream)
{
    const struct launch_command *command = &operation->command.launch;
    const struct kernel_info *info = &operation->kernel->info;
    struct gpu_launch_attribute attributes[2] = {0};
    struct gpu_launch config = {
        .shared_bytes = (uint32_t)command->shape.dynamic_shared_bytes,
        .stream = stream,
        .attributes = attributes,
    };
    void *parameters[KERNEL_PARAMETER_LIMIT];

    memcpy(config.grid, command->shape.grid, sizeof config.grid);
    memcpy(config.block, command->shape.block, sizeof config.block);
    if (command->cooperative)
        attributes[config.attribute_count++] =
            (struct gpu_launch_attribute){LAUNCH_COOPERATIVE, {1}};
    if (command->cluster[0])
        attributes[config.attribute_count++] = (struct gpu_launch_attribute){
            LAUNCH_CLUSTER, {command->cluster[0], command->cluster[1], command->cluster[2]}};

    for (uint32_t i = 0; i < info->parameter_count; i++)
        parameters[i] = (char *)operation->payload + info->parameters[i].offset;
    return driver.launch(&config, operation->kernel->handle, parameters, NULL);
}

static int enqueue(struct replayer *replayer, const struct operation *operation)
{
    const struct command *command = &operation->command;
    struct gpu_stream *stream = replayer->streams[command->stream];
    uint64_t destination = command->memory.destination;
    uint64_t bytes = command->memory.bytes;
    int status;

    switch (command->kind) {
    case COMMAND_LAUNCH:
        return launch(operation, stream);
    case COMMAND_SET:
        return driver.set_bytes(destination, (unsigned char)command->memory.source, bytes, stream);
    case COMMAND_COPY_ON_DEVICE:
        return driver.copy_on_device(destination, command->memory.source, bytes, stream);
    case COMMAND_COPY_TO_DEVICE:
        return driver.copy_to_device(destination, operation->payload, bytes, stream);
    case COMMAND_RECORD_EVENT:
        return driver.event_record(replayer->events[command->events.first], stream);
    case COMMAND_WAIT_EVENT:
        return driver.stream_wait(stream, replayer->events[command->events.first], 0);
    case COMMAND_SYNCHRONIZE_EVENT:
        return all_wait_for(replayer, replayer->events[command->events.first]);
    case COMMAND_SYNCHRONIZE_STREAM:
        return all_follow(replayer, stream);
    default:
        status = join(replayer);
        return status ? status : all_follow(replayer, NULL);
    }
}

static int hold_and_start(struct replayer *replayer)
{
    uint64_t patience = HOLD_PATIENCE_NS;
    uint64_t items = replayer->eviction_bytes / EVICTION_ITEM_BYTES;

    *replayer->released = false;
    int status = driver_run(replayer->hold, 1, 1, (void *[]){&replayer->released, &patience});
    if (!status && replayer->timed)
        status = driver_run(replayer->evict, replayer->eviction_blocks, EVICTION_THREADS,
                            (void *[]){&replayer->eviction_buffer, &items});
    if (!status)
        status = driver.event_record(replayer->start, NULL);
    return status ? status : all_wait_for(replayer, replayer->start);
}

static void release(struct replayer *replayer, const struct backend *backend)
{
    if (replayer->clock_running)
        return;

    backend->on_clock_start();
    replayer->clock_running = true;
    *replayer->released = true;
}

static bool only_orders(const struct operation *operation)
{
    uint32_t kind = operation->command.kind;

    return kind == COMMAND_SYNCHRONIZE_DEVICE || kind == COMMAND_SYNCHRONIZE_STREAM ||
           kind == COMMAND_SYNCHRONIZE_EVENT;
}

bool replayer_run(struct replayer *replayer, struct backend *backend,
                  const struct operation *operations, size_t count, bool last, struct fault *fault)
{
    const char *action = "replay the recorded work";

    /* Every replay ends by waiting for all streams. */
    while (count > 0 && only_orders(&operations[count - 1]))
        count--;

    if (!gpu_check(create_handles(replayer, operations, count), action, fault) ||
        (!replayer->clock_running && !gpu_check(hold_and_start(replayer), action, fault)))
        return false;

    for (size_t i = 0; i < count; i++) {
        if (i == HELD_OPERATIONS)
            release(replayer, backend);

        int status = enqueue(replayer, &operations[i]);
        if (operations[i].kernel ? !gpu_check_launch(status, operations[i].kernel->name, fault)
                                 : !gpu_check(status, action, fault))
            return false;
    }

    if (last && (!gpu_check(join(replayer), action, fault) ||
                 !gpu_check(driver.event_record(replayer->stop, NULL), action, fault)))
        return false;

    release(replayer, backend);
    if (!gpu_check(driver.synchronize(), action, fault))
        return false;

    float milliseconds = 0;
    if (last && !gpu_check(driver.event_elapsed(&milliseconds, replayer->start, replayer->stop),
                           action, fault))
        return false;
    backend->measured = 1000.0 * milliseconds;
    return true;
}
