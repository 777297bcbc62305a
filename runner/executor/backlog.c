#include "runner/executor/backlog.h"

#include "base/memory.h"

#include <string.h>

#define PAYLOAD_BYTES_LIMIT (64 * MIB)

bool backlog_is_full(const struct backlog *backlog)
{
    return backlog->count == BACKLOG_LIMIT || backlog->payload_bytes > PAYLOAD_BYTES_LIMIT;
}

void backlog_add(struct backlog *backlog, const struct operation *operation,
                 const struct stream_position *position)
{
    struct held_operation *held = &backlog->operations[backlog->count++];
    uint64_t bytes = operation->command.payload_bytes;

    *held = (struct held_operation){*operation, *position};
    held->operation.payload = bytes ? memcpy(xcalloc(bytes, 1), operation->payload, bytes) : NULL;
    backlog->payload_bytes += bytes;
}

static bool covers(const uint32_t clock[STREAM_LIMIT], const struct stream_position *position)
{
    return position->clock[position->stream] <= clock[position->stream];
}

static bool is_ready(const struct backlog *backlog, size_t index)
{
    for (size_t i = index; i-- > 0;) {
        if (covers(backlog->operations[index].position.clock, &backlog->operations[i].position))
            return false;
    }
    return true;
}

bool backlog_take(struct backlog *backlog, const uint32_t clock[STREAM_LIMIT],
                  struct held_operation *out)
{
    for (size_t i = backlog->count; i-- > 0;) {
        struct held_operation *held = &backlog->operations[i];

        if (!covers(clock, &held->position) || !is_ready(backlog, i))
            continue;

        *out = *held;
        memmove(held, held + 1, (--backlog->count - i) * sizeof *held);
        backlog->payload_bytes -= out->operation.command.payload_bytes;
        return true;
    }
    return false;
}
