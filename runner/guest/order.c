/* Which of this call's late copies come before what, by CUDA's rules for streams and events. */
#include "runner/guest/runtime.h"

#include <string.h>

/* Those that end before the next work on each stream starts, and before each event happens. */
static copy_set before_stream[STREAM_LIMIT];
static copy_set before_event[EVENT_LIMIT];

/* The default stream and the blocking ones wait for each other. */
copy_set judge_copies_before(uint32_t stream)
{
    copy_set copies = before_stream[stream];

    if (stream < FIRST_NON_BLOCKING_STREAM)
        copies |= before_stream[0];
    for (uint32_t other = 1; stream == 0 && other < FIRST_NON_BLOCKING_STREAM; other++)
        copies |= before_stream[other];
    return copies;
}

copy_set judge_copies_before_event(uint32_t event)
{
    return before_event[event];
}

void judge_order_copy(uint32_t stream, copy_set copy)
{
    before_stream[stream] |= copy;
}

void judge_order_command(const struct command *command)
{
    copy_set *stream = &before_stream[command->stream];

    switch (command->kind) {
    case COMMAND_RECORD_EVENT:
        before_event[command->events.first] = *stream = judge_copies_before(command->stream);
        break;
    case COMMAND_WAIT_EVENT:
        *stream = judge_copies_before(command->stream) | before_event[command->events.first];
        break;
    case COMMAND_SET:
    case COMMAND_COPY_ON_DEVICE:
    case COMMAND_COPY_TO_DEVICE:
    case COMMAND_COPY_TO_HOST:
    case COMMAND_LAUNCH:
        *stream = judge_copies_before(command->stream);
        break;
    default:
        break;
    }
}

void judge_forget_order(void)
{
    memset(before_stream, 0, sizeof before_stream);
    memset(before_event, 0, sizeof before_event);
}
