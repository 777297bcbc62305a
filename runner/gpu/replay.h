/* Replays recorded work on a GPU, within one lap of the stopwatch for each call.
 *
 * A call's first replay is one graph. Launches on a stream cost up to a tenth more in one context
 * than in the next, and only a thousand fit behind the stopwatch's hold; in a graph they cost the
 * same each time. Later replays happen with the clock running, and are enqueued as they are. So
 * is all the work of a reference, which needs no clock. */
#pragma once

#include "runner/gpu/stopwatch.h"
#include "runner/gpu/streams.h"

/* Starts as {0}, with the stopwatch opened. */
struct replayer {
    struct stopwatch watch;
    struct streams streams;
    struct surveyor surveyor;
    struct gpu_plan *plan; /* the current call's, or NULL */
    bool timed;
    bool needs_clock;
    bool clock_running;
};

bool replayer_begin_call(struct replayer *replayer, const struct call_settings *settings,
                         struct fault *fault);

/* As backend_calls.replay. */
bool replayer_run(struct replayer *replayer, struct backend *backend,
                  const struct operation *operations, size_t count, bool last, struct fault *fault);
