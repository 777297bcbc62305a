/* Names places in memory as the user would, and explains the accesses that are not allowed. */
#pragma once

#include "base/text.h"
#include "runner/emulator/state/view.h"

/* Names the bytes at a valid generic address, of shared or global memory, as the user would.
 * `array` is as in an instruction. */
void memory_describe(struct text *text, const struct launch *launch, uint64_t address,
                     uint32_t size, uint16_t array);

/* Explains why an access is not allowed, and gives false. */
bool memory_report(struct warp *warp, const struct instruction *instruction, unsigned lane,
                   uint64_t address, struct access access);
