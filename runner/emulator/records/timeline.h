/* The launches and transfers of one call, and which of them come before the one that is running.
 *
 * Each block of a launch, and each transfer, has a serial number. They start at 1, and rise in the
 * order in which the emulator runs them. */
#pragma once

#include "runner/emulator/program/program.h"
#include "runner/emulator/records/stream.h"

/* A launch or a transfer. */
struct task {
    uint32_t first_serial;
    uint32_t stream;
    uint32_t number; /* in its stream */
    struct host_site site;

    const struct program *program; /* NULL for a transfer */
    struct launch_shape shape;
    bool is_reversed;

    enum emulator_transfer transfer;
    uint64_t destination;
    uint64_t bytes;
};

/* Starts as {0}, and must then be cleared. */
struct timeline {
    struct task *tasks;
    size_t count;
    uint32_t next_serial;
    struct stream_position position;    /* of the running task */
    uint32_t numbers[EMULATOR_STREAMS]; /* the highest that each stream has run */
    uint32_t horizon;                   /* the running task follows every serial below this */
    bool uses_streams;                  /* in any call so far */
};

/* Thread or block numbers as CUDA gives them. */
struct index_label {
    char text[40];
};

void timeline_clear(struct timeline *timeline);

/* Whether it must be cleared before another task is added. */
bool timeline_is_full(const struct timeline *timeline);

/* Adds a task at timeline->position, and gives it its serials and its place in its stream. */
const struct task *timeline_add(struct timeline *timeline, struct task task);

/* The task that a serial was given to. */
const struct task *timeline_find(const struct timeline *timeline, uint32_t serial);

/* Whether the running task follows the earlier one that the serial was given to. */
bool timeline_follows(const struct timeline *timeline, uint32_t serial);

/* The serial of the block that is run after that many others of the launch. */
uint32_t task_serial(const struct task *task, uint64_t turn);

/* The number in its grid of the block that is run after that many others. */
uint64_t task_block(const struct task *task, uint64_t turn);

static inline const char *task_transfer_name(const struct task *task)
{
    if (task->transfer == EMULATOR_FREE)
        return "cudaFreeAsync";
    return task->transfer == EMULATOR_MEMSET ? "cudaMemset" : "copy";
}

void index_split(uint64_t number, const uint32_t size[3], uint32_t index[3]);

/* "(1, 0, 0)" */
struct index_label index_label(uint64_t number, const uint32_t size[3]);

static inline uint64_t index_count(const uint32_t size[3])
{
    return (uint64_t)size[0] * size[1] * size[2];
}
