/* What the referee does to buffers, on a GPU or in ordinary memory. Addresses are its own. */
#pragma once

#include "base/error.h"
#include "runner/referee/tasks.h"

#include <stddef.h>

struct engine {
    /* `kernels` is the compiled kernels.cu, where the device needs it. */
    bool (*open)(const void *kernels, struct error *);

    /* Memory that an executor can map through the descriptor. It lasts as long as the process. */
    bool (*create_shared)(uint64_t bytes, uint64_t *address, int *descriptor, struct error *);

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
