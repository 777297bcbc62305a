/* Advice on speed, from the counts of a whole call. docs/explanations.md lists the thresholds. */
#pragma once

#include "runner/emulator/explain/profile.h"

/* How one launch used the card. */
struct launch_summary {
    struct token kernel;
    struct launch_work work;
    uint64_t blocks;
    uint32_t block_threads;
    uint64_t footprint; /* bytes in the buffers that it touched */
    uint64_t cycles;
};

/* The launches that left most of the card idle in one way. */
struct underuse {
    uint64_t cycles;
    struct launch_summary longest;
};

/* Starts as {0}. */
struct occupancy {
    uint64_t cycles;
    struct underuse few_threads;
    struct underuse small_blocks;
};

void occupancy_add_launch(struct occupancy *occupancy, const struct launch_summary *launch);

/* Adds to the notes. */
void hints_list(const struct profile *profile, const struct occupancy *occupancy,
                struct insights *out);
