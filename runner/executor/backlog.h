/* Launches and transfers that are held back until something waits for them, and then run in the
 * order that is furthest from that of their calls. */
#pragma once

#include "runner/backend/backend.h"
#include "runner/executor/stream_order.h"

#define BACKLOG_LIMIT 256

struct held_operation {
    struct operation operation; /* with a copy of its payload */
    struct stream_position position;
};

/* Starts as {0}. */
struct backlog {
    struct held_operation operations[BACKLOG_LIMIT];
    size_t count;
    uint64_t payload_bytes;
};

/* Whether it must be emptied before another is added. */
bool backlog_is_full(const struct backlog *backlog);
void backlog_add(struct backlog *backlog, const struct operation *operation,
                 const struct stream_position *position);

/* Takes out the latest operation that the clock covers and that follows no other in the backlog.
 * False if there is none. The payload is the caller's to free. */
bool backlog_take(struct backlog *backlog, const uint32_t clock[STREAM_LIMIT],
                  struct held_operation *out);
