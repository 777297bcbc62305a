/* What a kernel's loops say about the lines in them, for choosing advice. The functions that the
 * kernel calls are not looked into. */
#pragma once

#include "runner/emulator/program/program.h"

/* Whether a store or an atomic of the line lies in a loop. */
bool loops_repeat_store(const struct function *kernel, uint32_t line);

/* Whether a barrier lies between the accesses of two lines, and none on the way from the second
 * round to the first again. The loop may have been unrolled. */
bool loops_lack_last_barrier(const struct function *kernel, uint32_t first, uint32_t second);
