/* The operations of a call that have not run yet, with copies of their payloads. */
#pragma once

#include "runner/backend/backend.h"

struct staging_block {
    unsigned char *bytes;
    uint64_t size;
    uint64_t used;
};

struct staging {
    struct staging_block *blocks;
    size_t count;
    uint64_t total;
};

/* Starts as {backend}. */
struct recording {
    struct backend *backend;
    struct operation *operations;
    size_t count;
    struct staging payloads;
    bool replay_failed;
};

/* The largest payload; a larger copy is recorded in pieces. */
#define PAYLOAD_LIMIT ((uint64_t)16 << 20)

/* Room for the next operation's payload. Replays what is recorded if that is how to make room. */
bool recording_reserve(struct recording *recording, uint64_t bytes, void **payload,
                       struct fault *fault);

bool recording_add(struct recording *recording, const struct operation *operation,
                   struct fault *fault);

/* Runs what is recorded, and forgets it. `last` ends the call. */
bool recording_replay(struct recording *recording, bool last, struct fault *fault);
