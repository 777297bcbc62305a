#include "runner/gpu/streams.h"

#include "runner/gpu/launch.h"
#include "runner/gpu/status.h"

#define STREAM_NON_BLOCKING 1
#define EVENT_UNTIMED 2
#define RECORD_OUTSIDE_THE_GRAPH 1 /* CU_EVENT_RECORD_EXTERNAL */
#define CAPTURE_GLOBAL 0

#define BIT(stream) ((uint64_t)1 << (stream))
#define BLOCKING_STREAMS (BIT(FIRST_NON_BLOCKING_STREAM) - BIT(1))

_Static_assert(STREAM_LIMIT <= 64, "a set of streams must fit in a word");

static const char action[] = "replay the recorded work";

static int ensure_stream(struct gpu_stream **stream)
{
    return *stream ? DRIVER_SUCCESS : driver.stream_create(stream, STREAM_NON_BLOCKING);
}

static int ensure_event(struct gpu_event **event, unsigned flags)
{
    return *event ? DRIVER_SUCCESS : driver.event_create(event, flags);
}

static int begin_batch(struct streams *streams, const struct operation *operations, size_t count)
{
    int status = ensure_stream(&streams->handles[0]);

    if (!status)
        status = ensure_event(&streams->marker, EVENT_UNTIMED);
    if (!status && streams->surveyor)
        status = surveyor_plan(streams->surveyor, operations, count);

    streams->batch++;
    streams->used = streams->ahead = streams->behind = 0;
    for (size_t i = 0; i < count && !status; i++) {
        const struct command *command = &operations[i].command;

        streams->used |= BIT(command->stream) & ~BIT(0);
        status = ensure_stream(&streams->handles[command->stream]);
        if (status || command->kind != COMMAND_RECORD_EVENT)
            continue;

        struct guest_event *event = &streams->events[command->events.first];
        status = ensure_event(&event->orders, EVENT_UNTIMED);
        if (!status && !command->events.untimed)
            status = ensure_event(&event->tells_time, 0);
    }
    return status;
}

static int wait_for_event(const struct streams *streams, uint64_t waiters, struct gpu_event *event)
{
    int status = DRIVER_SUCCESS;

    for (uint32_t i = 0; i < STREAM_LIMIT && !status; i++) {
        if (waiters & BIT(i))
            status = driver.stream_wait(streams->handles[i], event, 0);
    }
    return status;
}

/* Later work on each of the followers comes after all earlier work on each of the leaders. */
static int follow(const struct streams *streams, uint64_t followers, uint64_t leaders)
{
    int status = DRIVER_SUCCESS;

    for (uint32_t i = 0; i < STREAM_LIMIT && !status; i++) {
        if (!(leaders & BIT(i)) || !(followers & ~BIT(i)))
            continue;

        status = driver.event_record(streams->marker, streams->handles[i]);
        if (!status)
            status = wait_for_event(streams, followers & ~BIT(i), streams->marker);
    }
    return status;
}

/* Makes the waits that CUDA implies before anything that is put on this stream. */
static int enter(struct streams *streams, uint32_t stream)
{
    uint64_t leaders;

    if (stream == 0) {
        leaders = streams->ahead;
        streams->ahead = 0;
        streams->behind = BLOCKING_STREAMS;
    } else {
        leaders = streams->behind & BIT(stream) ? BIT(0) : 0;
        streams->behind &= ~BIT(stream);
        streams->ahead |= BIT(stream) & BLOCKING_STREAMS;
    }
    return follow(streams, BIT(stream), leaders);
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

static int record_time(const struct streams *streams, struct gpu_event *event,
                       struct gpu_stream *stream)
{
    return driver.event_record_with_flags(event, stream,
                                          streams->capturing ? RECORD_OUTSIDE_THE_GRAPH : 0);
}

/* In a graph, an event that orders is only an edge, and has no time. */
static int record_event(struct streams *streams, const struct command *command)
{
    struct guest_event *event = &streams->events[command->events.first];
    struct gpu_stream *stream = streams->handles[command->stream];
    int status = DRIVER_SUCCESS;

    event->batch = streams->batch;
    if (!command->events.untimed)
        status = record_time(streams, event->tells_time, stream);
    return status ? status : driver.event_record(event->orders, stream);
}

/* An event of an earlier batch has happened already. */
static int await_event(const struct streams *streams, uint64_t waiters,
                       const struct command *command)
{
    const struct guest_event *event = &streams->events[command->events.first];

    return event->batch == streams->batch ? wait_for_event(streams, waiters, event->orders)
                                          : DRIVER_SUCCESS;
}

static int issue(struct streams *streams, const struct operation *operation,
                 const struct operation *previous)
{
    const struct command *command = &operation->command;
    struct gpu_stream *stream = streams->handles[command->stream];
    uint64_t destination = command->memory.destination;
    uint64_t bytes = command->memory.bytes;
    uint64_t all = streams->used | BIT(0);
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
        return record_event(streams, command);
    case COMMAND_WAIT_EVENT:
        return await_event(streams, BIT(command->stream), command);
    case COMMAND_SYNCHRONIZE_EVENT:
        return await_event(streams, all, command);
    case COMMAND_SYNCHRONIZE_STREAM:
        return follow(streams, all, BIT(command->stream));
    default:
        status = follow(streams, BIT(0), all);
        return status ? status : follow(streams, all, BIT(0));
    }
}

/* A kernel cannot start early on an event, so none does in a survey. */
static int issue_surveyed(struct streams *streams, const struct operation *operation)
{
    const struct sample *sample = surveyor_next(streams->surveyor, operation);
    struct gpu_stream *stream = streams->handles[operation->command.stream];
    int status = sample ? record_time(streams, sample->start, stream) : DRIVER_SUCCESS;

    if (!status)
        status = issue(streams, operation, NULL);
    return status || !sample ? status : record_time(streams, sample->stop, stream);
}

static int enqueue(struct streams *streams, const struct operation *operation,
                   const struct operation *previous)
{
    const struct command *command = &operation->command;
    int status = command->kind == COMMAND_SYNCHRONIZE_EVENT ? DRIVER_SUCCESS
                                                            : enter(streams, command->stream);
    if (status)
        return status;
    return streams->surveyor ? issue_surveyed(streams, operation)
                             : issue(streams, operation, previous);
}

/* The other streams branch off the default one, and end in it. */
static bool enqueue_batch(struct streams *streams, const struct operation *operations, size_t count,
                          struct fault *fault)
{
    if (!gpu_check(follow(streams, streams->used, BIT(0)), action, fault))
        return false;

    for (size_t i = 0; i < count; i++) {
        int status = enqueue(streams, &operations[i], i > 0 ? &operations[i - 1] : NULL);

        if (operations[i].kernel ? !gpu_check_launch(status, operations[i].kernel->name, fault)
                                 : !gpu_check(status, action, fault)) {
            /* Any other kind may be an earlier kernel's, which the driver reports late. */
            if (fault->kind == FAULT_LAUNCH)
                fault->site = operations[i].command.site;
            return false;
        }
    }
    return gpu_check(follow(streams, BIT(0), streams->used), action, fault);
}

bool streams_enqueue(struct streams *streams, const struct operation *operations, size_t count,
                     struct fault *fault)
{
    streams->capturing = false;
    return gpu_check(begin_batch(streams, operations, count), action, fault) &&
           enqueue_batch(streams, operations, count, fault) &&
           gpu_check(driver.event_record(streams->marker, streams->handles[0]), action, fault) &&
           gpu_check(driver.stream_wait(NULL, streams->marker, 0), action, fault);
}

bool streams_capture(struct streams *streams, const struct operation *operations, size_t count,
                     struct gpu_graph **out, struct fault *fault)
{
    streams->capturing = true;
    return gpu_check(begin_batch(streams, operations, count), action, fault) &&
           gpu_check(driver.capture_begin(streams->handles[0], CAPTURE_GLOBAL), action, fault) &&
           enqueue_batch(streams, operations, count, fault) &&
           gpu_check(driver.capture_end(streams->handles[0], out), action, fault);
}
