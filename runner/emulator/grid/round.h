/* A round: consecutive blocks of a launch, tried on several cores at once. It either has exactly
 * the effect of running them in order, or none. */
#pragma once

#include "runner/emulator/machine/machine.h"

#define CORE_LIMIT 16
#define ROUND_BLOCK_LIMIT 32768

enum round_outcome {
    ROUND_DONE,
    ROUND_TOO_LONG,  /* a core used up its steps, or all of them the launch's */
    ROUND_FAULTED,   /* or needed more memory than a core of several may have */
    ROUND_DEPENDENT, /* blocks met in memory, or did something whose order shows */
};

struct round_plan {
    uint64_t first_block;
    uint32_t block_count;
    unsigned cores;
    uint64_t steps_per_core;
};

/* What rounds need. It starts as {0} but for the number of cores, and allocates on first use. */
struct crew {
    unsigned cores;
    struct block *blocks[CORE_LIMIT];
    struct journal *journal; /* for one launch */
};

/* On ROUND_DONE, `total` is as if it had run the blocks itself. */
enum round_outcome round_run(struct crew *crew, const struct round_plan *plan, struct block *total);

void crew_end_launch(struct crew *crew);
void crew_free(struct crew *crew);
