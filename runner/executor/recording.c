#include "runner/executor/recording.h"

#include "base/list.h"

/* Beyond these the replay, and so the clock, starts early. */
#define OPERATION_LIMIT 100000
#define STAGING_LIMIT (512 * MIB)

#define SMALLEST_BLOCK MIB
#define PAYLOAD_ALIGNMENT 64

static void *staging_take(struct staging *staging, uint64_t bytes)
{
    for (size_t i = 0; i < staging->count; i++) {
        struct staging_block *block = &staging->blocks[i];

        if (block->size - block->used >= bytes) {
            block->used += bytes;
            return block->bytes + block->used - bytes;
        }
    }
    return NULL;
}

static bool staging_grow(struct staging *staging, struct backend *backend, uint64_t bytes,
                         struct fault *fault)
{
    uint64_t size = bytes <= SMALLEST_BLOCK && staging->count == 0 ? SMALLEST_BLOCK : PAYLOAD_LIMIT;
    unsigned char *memory = backend->calls->allocate_staging(backend, size);

    if (!memory)
        return fail_fault(fault, FAULT_JUDGE, "The executor has no memory to stage a copy in.");

    *APPEND(staging->blocks, staging->count) = (struct staging_block){memory, size, 0};
    staging->total += size;
    return true;
}

bool recording_reserve(struct recording *recording, uint64_t bytes, void **payload,
                       struct fault *fault)
{
    struct staging *staging = &recording->payloads;

    bytes = round_up(bytes, PAYLOAD_ALIGNMENT);
    *payload = staging_take(staging, bytes);
    if (*payload)
        return true;

    if (staging->total < STAGING_LIMIT ? !staging_grow(staging, recording->backend, bytes, fault)
                                       : !recording_replay(recording, false, fault))
        return false;

    *payload = staging_take(staging, bytes);
    return true;
}

bool recording_add(struct recording *recording, const struct operation *operation,
                   struct fault *fault)
{
    if (!recording->operations)
        recording->operations = xcalloc(OPERATION_LIMIT, sizeof *operation);

    recording->operations[recording->count++] = *operation;
    if (recording->backend->runs_at_once || recording->count == OPERATION_LIMIT)
        return recording_replay(recording, false, fault);
    return true;
}

bool recording_replay(struct recording *recording, bool last, struct fault *fault)
{
    struct backend *backend = recording->backend;
    size_t count = recording->count;

    recording->count = 0;
    for (size_t i = 0; i < recording->payloads.count; i++)
        recording->payloads.blocks[i].used = 0;

    recording->replay_failed =
        !backend->calls->replay(backend, recording->operations, count, last, fault);
    return !recording->replay_failed;
}
