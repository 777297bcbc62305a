/* Enqueues recorded operations in the order that the guest's streams and events promise.
 *
 * The real default stream cannot be captured into a graph, so the guest's is an ordinary one, and
 * the waits that CUDA implies between it and blocking streams are made here. */
#pragma once

#include "runner/backend/backend.h"
#include "runner/gpu/driver.h"
#include "runner/gpu/surveyor.h"

struct guest_event {
    struct gpu_event *orders;
    struct gpu_event *tells_time;
    uint64_t batch; /* in which it was last recorded */
};

/* Starts as {0}. Streams and events are made when first needed. */
struct streams {
    struct gpu_stream *handles[STREAM_LIMIT];
    struct guest_event events[EVENT_LIMIT];
    struct gpu_event *marker;
    struct surveyor *surveyor; /* the owner sets it for a call that is surveyed; otherwise NULL */

    uint64_t batch;
    uint64_t used;   /* a bit for each stream of this batch, but for the default one */
    uint64_t ahead;  /* blocking streams with work that the default one has not waited for */
    uint64_t behind; /* blocking streams that have not waited for the default one's work */
    bool capturing;
};

/* Each takes a batch of operations, when all earlier ones have finished. */

/* Runs them. Later work on the real default stream follows them all. */
bool streams_enqueue(struct streams *streams, const struct operation *operations, size_t count,
                     struct fault *fault);

/* Makes a graph of them, for the caller to destroy. */
bool streams_capture(struct streams *streams, const struct operation *operations, size_t count,
                     struct gpu_graph **out, struct fault *fault);
