/* Streams and events. Waiting reveals nothing, so it only orders the recorded work, and
 * finishes the late copies that it covers. */
#include "runner/guest/runtime.h"

#define STREAMS_OF_A_KIND (FIRST_NON_BLOCKING_STREAM - 1)

/* A handle is the address of an element, whose index the executor knows it by. */
static unsigned streams[STREAM_LIMIT]; /* how many of the submission's streams share each */

static unsigned turn; /* where among its kind the search for a new stream starts */

static struct event {
    bool exists;
    bool recorded;
    bool untimed;
} events[EVENT_LIMIT];

uint32_t judge_stream(cudaStream_t stream)
{
    uintptr_t index = ((uintptr_t)stream - (uintptr_t)streams) / sizeof *streams;

    /* NULL, cudaStreamLegacy and cudaStreamPerThread */
    if ((uintptr_t)stream <= 2)
        return 0;
    if (index >= STREAM_LIMIT)
        judge_stop(GUEST_USED_BAD_HANDLE);
    return (uint32_t)index;
}

void judge_restart_streams(void)
{
    turn = 0;
}

static uint32_t event_index(cudaEvent_t event)
{
    uintptr_t index = ((uintptr_t)event - (uintptr_t)events) / sizeof *events;

    if (index >= EVENT_LIMIT || !events[index].exists)
        judge_stop(GUEST_USED_BAD_HANDLE);
    return (uint32_t)index;
}

static cudaError_t order(enum command_kind kind, cudaStream_t stream, uint32_t event)
{
    struct command command = {
        .kind = kind,
        .stream = judge_stream(stream),
        .events = {.first = event, .untimed = events[event].untimed},
    };

    judge_send(&command, NULL);
    return cudaSuccess;
}

cudaError_t cudaDeviceSynchronize(void)
{
    judge_finish_copies(ALL_COPIES);
    return order(COMMAND_SYNCHRONIZE_DEVICE, NULL, 0);
}

/* Beyond the limit, streams are shared. Two that share one are ordered more than they need be,
 * which is always correct. They are given out in turn, since one that was just destroyed may still
 * have work that the new one does not follow. */
cudaError_t cudaStreamCreateWithFlags(cudaStream_t *pStream, unsigned int flags)
{
    unsigned *first = &streams[flags & cudaStreamNonBlocking ? FIRST_NON_BLOCKING_STREAM : 1];
    unsigned *least_shared = first + turn;

    for (unsigned i = 1; i < STREAMS_OF_A_KIND; i++) {
        unsigned *stream = first + (turn + i) % STREAMS_OF_A_KIND;

        if (*stream < *least_shared)
            least_shared = stream;
    }

    turn = (least_shared - first + 1) % STREAMS_OF_A_KIND;
    ++*least_shared;
    *pStream = (cudaStream_t)least_shared;
    return cudaSuccess;
}

cudaError_t cudaStreamCreate(cudaStream_t *pStream)
{
    return cudaStreamCreateWithFlags(pStream, cudaStreamDefault);
}

/* There is one priority, as on a device without them, to which CUDA clamps any other. */
cudaError_t cudaDeviceGetStreamPriorityRange(int *leastPriority, int *greatestPriority)
{
    if (leastPriority)
        *leastPriority = 0;
    if (greatestPriority)
        *greatestPriority = 0;
    return cudaSuccess;
}

cudaError_t cudaStreamCreateWithPriority(cudaStream_t *pStream, unsigned int flags, int priority)
{
    (void)priority;
    return cudaStreamCreateWithFlags(pStream, flags);
}

cudaError_t cudaStreamDestroy(cudaStream_t stream)
{
    unsigned *sharers = &streams[judge_stream(stream)];

    if (*sharers == 0)
        return judge_fail(cudaErrorInvalidResourceHandle);
    --*sharers;
    return cudaSuccess;
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream)
{
    judge_finish_copies(judge_copies_before(judge_stream(stream)));
    return order(COMMAND_SYNCHRONIZE_STREAM, stream, 0);
}

cudaError_t cudaStreamQuery(cudaStream_t stream)
{
    return cudaStreamSynchronize(stream);
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned int flags)
{
    uint32_t index = event_index(event);

    (void)flags;
    return events[index].recorded ? order(COMMAND_WAIT_EVENT, stream, index) : cudaSuccess;
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t *event, unsigned int flags)
{
    for (size_t i = 0; i < EVENT_LIMIT; i++) {
        if (!events[i].exists) {
            events[i] = (struct event){.exists = true, .untimed = flags & cudaEventDisableTiming};
            *event = (cudaEvent_t)&events[i];
            return cudaSuccess;
        }
    }
    judge_stop(GUEST_OUT_OF_EVENTS);
}

cudaError_t cudaEventCreate(cudaEvent_t *event)
{
    return cudaEventCreateWithFlags(event, cudaEventDefault);
}

cudaError_t cudaEventDestroy(cudaEvent_t event)
{
    events[event_index(event)].exists = false;
    return cudaSuccess;
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream)
{
    uint32_t index = event_index(event);

    events[index].recorded = true;
    return order(COMMAND_RECORD_EVENT, stream, index);
}

cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream, unsigned int flags)
{
    (void)flags;
    return cudaEventRecord(event, stream);
}

cudaError_t cudaEventSynchronize(cudaEvent_t event)
{
    uint32_t index = event_index(event);

    if (!events[index].recorded)
        return cudaSuccess;

    judge_finish_copies(judge_copies_before_event(index));
    return order(COMMAND_SYNCHRONIZE_EVENT, NULL, index);
}

cudaError_t cudaEventQuery(cudaEvent_t event)
{
    return cudaEventSynchronize(event);
}

static bool has_time(uint32_t event)
{
    return events[event].recorded && !events[event].untimed;
}

cudaError_t cudaEventElapsedTime(float *ms, cudaEvent_t start, cudaEvent_t end)
{
    struct command command = {
        .kind = COMMAND_ELAPSED_TIME,
        .events = {event_index(start), event_index(end)},
    };

    if (!has_time(command.events.first) || !has_time(command.events.second))
        return judge_fail(cudaErrorInvalidResourceHandle);

    /* It succeeds only once both have happened. */
    judge_finish_copies(judge_copies_before_event(command.events.first) |
                        judge_copies_before_event(command.events.second));
    judge_ask(&command, NULL, ms, sizeof *ms);
    return cudaSuccess;
}
