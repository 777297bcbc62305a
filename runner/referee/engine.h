/* What the referee does to buffers, on a GPU or in ordinary memory. Addresses are its own. */
#pragma once

#include "base/error.h"
#include "runner/compile/support.h"
#include "runner/referee/tasks.h"

#include <stddef.h>

struct engine {
    /* A GPU needs the judge's compiled kernels, and is measured. */
    bool (*open)(const struct support *, struct card *, struct error *);

    /* Whether the device is now holding its clocks back. */
    bool (*is_throttled)(void);

    /* How much memory is free, or UINT64_MAX if that cannot be known. */
    uint64_t (*memory_free)(void);

    /* Zeroed memory that an executor can map through the descriptor. It is freed once all have
     * unmapped it and closed that. */
    bool (*create_shared)(uint64_t bytes, uint64_t *address, int *descriptor, struct error *);
    bool (*unmap_shared)(uint64_t address, uint64_t bytes, struct error *);

    bool (*fill)(uint64_t address, const struct fill_task *, struct error *);
    bool (*write)(uint64_t address, const void *bytes, uint64_t length, struct error *);
    bool (*copy)(uint64_t to, uint64_t from, uint64_t length, struct error *);

    /* These three wait for all that came before. */
    bool (*wait)(struct error *);
    bool (*read)(void *bytes, uint64_t address, uint64_t length, struct error *);
    bool (*compare)(uint64_t actual, uint64_t expected, const struct compare_task *,
                    struct compare_totals *out, struct error *);
};

extern const struct engine cpu_engine;
extern const struct engine gpu_engine;
