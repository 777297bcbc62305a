/* An emulator with memory of its own, for tests and benchmarks. */
#pragma once

#include "runner/emulator/emulator.h"

struct rig {
    struct emulator *emulator;
    struct region_table memory;
    uint64_t next_address;
    struct emulator_meter meter; /* starts with ten seconds' worth of steps */
    struct fault fault;
    FILE *output;
    char *printed;
    size_t printed_length;
};

struct buffer {
    uint64_t address;
    void *host;
};

/* The rig must be closed even if it fails to open. */
bool rig_open(struct rig *rig, const char *ptx, enum emulator_dispatch dispatch);

/* The same, with any options. The rig supplies their memory and output. */
bool rig_open_with(struct rig *rig, const char *ptx, struct emulator_options options);
void rig_close(struct rig *rig);

/* The contents of a file, the caller's to free. Aborts if it cannot be read. */
char *rig_read(const char *path);

/* Zeroed device memory, which lasts as long as the rig. */
struct buffer rig_buffer(struct rig *rig, const char *name, enum region_kind kind, size_t count,
                         uint32_t element_size);

/* Each of the kernel's parameters takes the low bytes of one argument. */
bool rig_launch(struct rig *rig, const char *name, struct launch_shape shape,
                const uint64_t *arguments);

/* All that kernels have printed. */
const char *rig_printed(struct rig *rig);

static inline struct launch_shape shape_of(uint32_t blocks, uint32_t threads)
{
    return (struct launch_shape){{blocks, 1, 1}, {threads, 1, 1}};
}

/* A repeatable stream of 64 random bits at a time. */
static inline uint64_t next_random(uint64_t *state)
{
    *state = *state * 6364136223846793005 + 1442695040888963407;

    uint64_t mixed = (*state ^ *state >> 32) * 0x9e3779b97f4a7c15;
    return mixed ^ mixed >> 29;
}

/* From -1 to 1. */
static inline float next_random_float(uint64_t *state)
{
    return (float)(next_random(state) >> 40) * 0x1p-23F - 1;
}
