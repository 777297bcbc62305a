/* Marks the results of 32-bit arithmetic that do not fit, in a block that follows overflows.
 *
 * PTX does not say whether a sum is signed, and hashes overflow on purpose, so this only serves to
 * explain a call that has failed. */
#pragma once

#include "base/text.h"
#include "runner/emulator/explain/origins.h"

#define OVERFLOW_ADVICE \
    "Work the index out in 64 bits, by casting one factor first, as in (long long)row * n."

/* Sets `is_on_data` in each instruction. The function's registers are still virtual. */
void overflow_trace(struct function *function, uint32_t register_count);

/* Comes before the instruction, once the marks of its sources have been passed on. */
void overflow_check(struct warp *warp, const struct instruction *instruction, uint32_t lanes);

/* Whether the mark of a source still matters in the result. Only that of an overflow may not. */
bool overflow_survives(const struct origin *origin, const struct instruction *instruction,
                       const struct operand *source);

/* Goes on from a thread's name. */
void overflow_describe(struct text *text, const struct origin *origin);
