/* Finds races between a copy or a cudaMemset and the work of other streams. */
#pragma once

#include "runner/emulator/records/history.h"
#include "runner/emulator/records/stream.h"
#include "runner/emulator/records/warnings.h"

struct launch;

/* Comes before the transfer, which is the timeline's running task. Of the launch, only the memory,
 * the timeline and the variation are used. False if that lets all that it writes be lost. */
bool transfers_check(const struct launch *launch, struct history *history,
                     const struct transfer *transfer, struct warnings *warnings);
