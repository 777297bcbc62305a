#include "runner/executor/stream_order.h"

#include <string.h>

void stream_order_begin_call(struct stream_order *order)
{
    memset(order, 0,
           offsetof(struct stream_order, events) + order->event_count * sizeof *order->events);
}

static void join(struct stream_clock *into, const struct stream_clock *from)
{
    for (int i = 0; i < STREAM_LIMIT; i++)
        into->streams[i] =
            from->streams[i] > into->streams[i] ? from->streams[i] : into->streams[i];
}

/* Brings the stream up to all that its next command follows. The default stream and the blocking
 * ones wait for each other. */
static struct stream_clock *catch_up(struct stream_order *order, uint32_t stream)
{
    struct stream_clock *clock = &order->streams[stream];

    join(clock, &order->host);
    if (stream < FIRST_NON_BLOCKING_STREAM)
        join(clock, &order->streams[0]);
    for (uint32_t other = 1; stream == 0 && other < FIRST_NON_BLOCKING_STREAM; other++)
        join(clock, &order->streams[other]);
    return clock;
}

struct stream_position stream_order_add(struct stream_order *order, const struct command *command)
{
    struct stream_clock *clock = catch_up(order, command->stream);
    struct stream_position position = {command->stream, .site = command->site};

    clock->streams[command->stream] = ++order->issued.streams[command->stream];
    if (command->kind == COMMAND_COPY_TO_HOST && !command->memory.is_asynchronous)
        join(&order->host, clock);

    memcpy(position.clock, clock->streams, sizeof position.clock);
    return position;
}

void stream_order_follow(struct stream_order *order, const struct command *command)
{
    uint32_t event = command->events.first;

    switch (command->kind) {
    case COMMAND_SYNCHRONIZE_DEVICE:
        order->host = order->issued;
        break;
    case COMMAND_SYNCHRONIZE_STREAM:
        join(&order->host, catch_up(order, command->stream));
        break;
    case COMMAND_SYNCHRONIZE_EVENT:
        join(&order->host, &order->events[event]);
        break;
    case COMMAND_RECORD_EVENT:
        order->events[event] = *catch_up(order, command->stream);
        order->event_count = event < order->event_count ? order->event_count : event + 1;
        break;
    case COMMAND_WAIT_EVENT:
        join(catch_up(order, command->stream), &order->events[event]);
        break;
    default:
        break;
    }
}
