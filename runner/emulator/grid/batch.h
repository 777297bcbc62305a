/* A batch: consecutive blocks of a launch, tried on several cores at once. It either has exactly
 * the effect of running them in order, or none. */
#pragma once

#include "runner/emulator/machine/machine.h"

#define CORE_LIMIT 16
#define BATCH_BLOCK_LIMIT 32768

enum batch_outcome {
    BATCH_DONE,
    BATCH_TOO_LONG,  /* a core used up its steps, or all of them the launch's */
    BATCH_FAULTED,   /* or needed more memory than a core of several may have */
    BATCH_DEPENDENT, /* blocks met in memory, or did something whose order shows */
};

struct batch_plan {
    uint64_t first_block;
    uint32_t block_count;
    unsigned cores;
    uint64_t steps_per_core;
};

/* What batches need. It starts as {0} but for the number of cores, and allocates on first use. */
struct core_set {
    unsigned count;
    struct block *blocks[CORE_LIMIT];
    struct journal *journal; /* for one launch */
};

/* On BATCH_DONE, `total` is as if it had run the blocks itself. */
enum batch_outcome batch_run(struct core_set *core_set, const struct batch_plan *plan,
                             struct block *total);

void core_set_end_launch(struct core_set *core_set);
void core_set_free(struct core_set *core_set);
