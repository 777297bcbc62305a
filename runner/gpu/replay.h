/* Replays recorded work on a GPU, on its streams, between the ends of the stopwatch's lap. */
#pragma once

#include "runner/executor/backend.h"
#include "runner/gpu/stopwatch.h"

/* Starts as {0}, with the stopwatch opened. Streams and events are made when first used; stream 0
 * is the default one. */
struct replayer {
    struct stopwatch watch;
    struct gpu_event *marker; /* for ordering streams */
    struct gpu_stream *streams[STREAM_LIMIT];
    struct gpu_event *events[EVENT_LIMIT];

    bool in_replay[STREAM_LIMIT]; /* the other streams that the current replay uses */
    bool timed;
    bool clock_running;
    double paused_at; /* when the call's last lap ended, by clock_seconds(); 0 before the first */
};

bool replayer_begin_call(struct replayer *replayer, struct backend *backend, bool timed,
                         struct fault *fault);

/* As backend_calls.replay. */
bool replayer_run(struct replayer *replayer, struct backend *backend,
                  const struct operation *operations, size_t count, bool last, struct fault *fault);
