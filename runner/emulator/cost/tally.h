/* Turns what a launch counted at each instruction into the work that the model reads. */
#pragma once

#include "runner/emulator/state/state.h"
#include "runner/model/sizes.h"

/* The regions that a call has used, as the model numbers them. Starts as {0}. */
struct buffer_table {
    uint64_t addresses[BUFFER_LIMIT];
    struct buffer_record records[BUFFER_LIMIT];
    uint32_t count;
};

/* Adds the region if it is new. */
uint32_t buffer_table_find(struct buffer_table *table, const struct region_table *memory,
                           const struct region *region);

/* `block` has the counts of a whole launch, and `kernel` has the parts of its program. */
void tally_launch(const struct block *block, struct buffer_table *buffers,
                  struct kernel_work *kernel);
