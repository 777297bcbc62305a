/* Marks on registers whose values cannot be trusted, and how they pass through instructions.
 *
 * Correct code often handles such a value and throws it away, so it is only marked with its origin.
 * The mark passes through arithmetic, shuffles, and shared and local memory, and gives a warning if
 * it reaches global memory, an address, a branch or an atomic. Where it cannot be followed, it is
 * dropped. */
#pragma once

#include "runner/emulator/explain/origins.h"

/* Which lanes of a register are marked, and with which origins. */
struct marks {
    uint32_t lanes;
    uint16_t origins[WARP_SIZE];
};

/* Gives a fresh frame's registers that may be read before they are set their garbage and marks. */
void marks_begin_frame(struct block *block, struct frame *frame);

/* Comes before each instruction in a frame that has marks, whatever its guard. */
void marks_follow(struct warp *warp, const struct instruction *instruction, uint32_t lanes);

/* These three are of the running frame. */
uint32_t marks_lanes(const struct warp *warp, const struct operand *operand);
uint16_t marks_origin(const struct warp *warp, const struct operand *operand, unsigned lane);
void marks_set(struct warp *warp, const struct operand *operand, unsigned lane, uint16_t origin);
