/* Runs a launch's blocks. The outcome is always that of running them one after another, in order
 * of number; where that is safe and worth it, they are spread over cores. */
#pragma once

#include "runner/emulator/grid/batch.h"

/* `block` has begun the launch, and ends up with its counts, warnings and fault. `is_dependent`
 * is the kernel's, starts as false, and is set once its blocks are seen to depend on each other. */
bool grid_run(struct block *block, struct core_set *core_set, bool *is_dependent);
