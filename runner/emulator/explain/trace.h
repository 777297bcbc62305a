/* Traces a wrong element of an output to the store that wrote it, or to the launch that did not. */
#pragma once

#include "runner/core/insights.h"
#include "runner/emulator/records/history.h"

struct launch;

/* Sets the program's `folded_line`, if the function has such a NaN among its constants. */
void trace_find_folded(const struct function *function, struct program *program,
                       const uint64_t *constants);

/* Adds notes on the element at the address, from the history of a whole call. Of the launch, only
 * the memory and the timeline are used. */
void trace_element(const struct launch *launch, struct history *history, uint64_t address,
                   struct insights *out);
