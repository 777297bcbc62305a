#include "runner/gpu/replay.h"

#include "base/clock.h"
#include "runner/gpu/launch.h"
#include "runner/gpu/status.h"

#include <string.h>

/* A held stream's queue is finite: 1,000 plain launches fit on an H100, and 2,000 do not. A launch
 * with many parameters takes the room of several. */
#define HELD_OPERATIONS 512
#define PARAMETER_BYTES_PER_OPERATION 512

#define STREAM_NON_BLOCKING 1
#define EVENT_UNTIMED 2

static const char action[] = "replay the recorded work";

bool replayer_begin_call(struct replayer *replayer, struct backend *backend, bool timed,
                         struct fault *fault)
{
    replayer->timed = timed;
    replayer->clock_running = false;
    replayer->paused_at = 0;
    backend->measured = (struct measurement){0};

    return !timed || gpu_check(stopwatch_take_buffer(&replayer->watch),
                               "allocate the buffer that evicts L2", fault);
}

static int create_handles(struct replayer *replayer, const struct operation *operations,
                          size_t count)
{
    int status =
        replayer->marker ? DRIVER_SUCCESS : driver.event_create(&replayer->marker, EVENT_UNTIMED);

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

/* Only a kernel that follows another of the submission's may start early. One that followed ours
 * could start before the clock does. */
static int launch(const struct operation *operation, const struct operation *previous,
                  struct gpu_stream *stream)
{
    const struct kernel_info *info = &operation->kernel->info;
    struct launch_command command = operation->command.launch;
    void *parameters[KERNEL_PARAMETER_LIMIT];
    struct launch described;

    if (!previous || !previous->kernel || previous->command.stream != operation->command.stream)
        command.starts_early = false;
    launch_describe(&command, stream, &described);

    for (uint32_t i = 0; i < info->parameter_count; i++)
        parameters[i] = (char *)operation->payload + info->parameters[i].offset;
    return driver.launch(&described.config, operation->kernel->handle, parameters, NULL);
}

static int enqueue(struct replayer *replayer, const struct operation *operation,
                   const struct operation *previous)
{
    const struct command *command = &operation->command;
    struct gpu_stream *stream = replayer->streams[command->stream];
    uint64_t destination = command->memory.destination;
    uint64_t bytes = command->memory.bytes;
    int status;

    switch (command->kind) {
    case COMMAND_LAUNCH:
        return launch(operation, previous, stream);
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

static bool enqueue_all(struct replayer *replayer, const struct operation *operations, size_t count,
                        struct fault *fault)
{
    for (size_t i = 0; i < count; i++) {
        int status = enqueue(replayer, &operations[i], i > 0 ? &operations[i - 1] : NULL);

        if (operations[i].kernel ? !gpu_check_launch(status, operations[i].kernel->name, fault)
                                 : !gpu_check(status, action, fault))
            return false;
    }
    return true;
}

/* How many of the first operations a held stream has room for; at least one, if there is one. */
static size_t count_holdable(const struct operation *operations, size_t count)
{
    size_t held = 0;

    for (uint64_t room_used = 0; held < count && room_used < HELD_OPERATIONS; held++) {
        uint64_t bytes = operations[held].kernel ? operations[held].command.payload_bytes : 0;

        room_used += 1 + bytes / PARAMETER_BYTES_PER_OPERATION;
    }
    return held;
}

static bool only_orders(const struct operation *operation)
{
    uint32_t kind = operation->command.kind;

    return kind == COMMAND_SYNCHRONIZE_DEVICE || kind == COMMAND_SYNCHRONIZE_STREAM ||
           kind == COMMAND_SYNCHRONIZE_EVENT;
}

static bool is_on_one_stream(const struct operation *operations, size_t count)
{
    uint64_t streams = 0;

    for (size_t i = 0; i < count; i++) {
        if (!only_orders(&operations[i]))
            streams |= 1ULL << operations[i].command.stream;
    }
    return __builtin_popcountll(streams) <= 1;
}

/* Begins a lap, and enqueues operations behind its hold. */
static bool hold(struct replayer *replayer, const struct operation *operations, size_t count,
                 struct fault *fault)
{
    struct stopwatch *watch = &replayer->watch;
    bool evicts = replayer->timed && replayer->paused_at == 0;

    return (!evicts || gpu_check(stopwatch_evict(watch), action, fault)) &&
           gpu_check(stopwatch_arm(watch), action, fault) &&
           gpu_check(all_wait_for(replayer, watch->start), action, fault) &&
           enqueue_all(replayer, operations, count, fault);
}

static bool release(struct replayer *replayer, struct backend *backend, struct fault *fault)
{
    if (replayer->clock_running)
        return true;

    if (replayer->paused_at > 0)
        backend->measured.paused_us += 1e6 * (clock_seconds() - replayer->paused_at);
    else
        backend->on_clock_start();
    replayer->clock_running = true;
    return gpu_check(stopwatch_release(&replayer->watch), action, fault);
}

static bool end_lap(struct replayer *replayer, struct backend *backend, struct fault *fault)
{
    struct lap lap;

    if (!gpu_check(join(replayer), action, fault) ||
        !gpu_check(stopwatch_stop(&replayer->watch), action, fault) ||
        !release(replayer, backend, fault) ||
        !gpu_check(stopwatch_read(&replayer->watch, &lap), action, fault))
        return false;

    backend->measured.value += lap.us;
    backend->measured.events_us += lap.events_us;
    replayer->clock_running = false;
    replayer->paused_at = clock_seconds();
    return true;
}

/* Starts a call's clock, and enqueues the operations. More than can be held are timed in several
 * laps, if they are on one stream. On several, a pause would keep them from overlapping, so the
 * device runs while the rest are enqueued. */
static bool begin(struct replayer *replayer, struct backend *backend,
                  const struct operation *operations, size_t count, struct fault *fault)
{
    bool in_laps = is_on_one_stream(operations, count);

    for (;;) {
        size_t held = count_holdable(operations, count);

        if (!hold(replayer, operations, held, fault))
            return false;
        if (held == count)
            return true;

        operations += held;
        count -= held;
        if (!in_laps)
            return release(replayer, backend, fault) &&
                   enqueue_all(replayer, operations, count, fault);
        if (!end_lap(replayer, backend, fault))
            return false;
    }
}

bool replayer_run(struct replayer *replayer, struct backend *backend,
                  const struct operation *operations, size_t count, bool last, struct fault *fault)
{
    /* Every replay ends by waiting for all streams. */
    while (count > 0 && only_orders(&operations[count - 1]))
        count--;

    if (!gpu_check(create_handles(replayer, operations, count), action, fault))
        return false;
    if (replayer->clock_running ? !enqueue_all(replayer, operations, count, fault)
                                : !begin(replayer, backend, operations, count, fault))
        return false;

    if (last)
        return end_lap(replayer, backend, fault);
    return release(replayer, backend, fault) && gpu_check(driver.synchronize(), action, fault);
}
