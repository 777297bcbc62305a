/* Works out what becomes of each loaded value, so that a wait on a flag can be told from a read of
 * data, and an atomic that only adds from one whose result the thread acts on. */
#pragma once

#include "runner/emulator/program/program.h"

/* Sets `fate` in each load, store and atomic, and the program's `polls_global`. The function's
 * registers are still virtual. */
void fates_trace(struct function *function, uint32_t register_count, struct program *program);
