/* Replays recorded work on a GPU, and times it:
 *
 *     hold, evict L2, start event, the work on its streams, join, stop event; then release. */
#pragma once

#include "runner/executor/backend.h"
#include "runner/gpu/driver.h"

/* Starts as {0}. Streams and events are made when first used; stream 0 is the default one. */
struct replayer {
    struct gpu_function *hold;
    struct gpu_function *evict;
    volatile uint32_t *released;
    uint64_t eviction_buffer;
    uint64_t eviction_bytes;
    uint32_t eviction_blocks;

    struct gpu_event *start;
    struct gpu_event *stop;
    struct gpu_event *marker; /* for ordering streams */
    struct gpu_stream *streams[STREAM_LIMIT];
    struct gpu_event *events[EVENT_LIMIT];

    bool in_replay[STREAM_LIMIT]; /* the other streams that the current replay uses */
    bool timed;
    bool clock_running;
};

bool replayer_load(struct replayer *replayer, const void *tools, struct fault *fault);

bool replayer_begin_call(struct replayer *replayer, const struct backend *backend, bool timed,
                         struct fault *fault);

/* As backend_calls.replay. */
bool replayer_run(struct replayer *replayer, struct backend *backend,
                  const struct operation *operations, size_t count, bool last, struct fault *fault);
