/* Follows values that were read from memory that nobody had written.
 *
 * Such memory holds a known pattern, so a load finds it by looking at what it got. Correct code
 * often loads padding and throws it away, so the value is only marked with its origin. The mark
 * passes through arithmetic, shuffles and shared memory, and gives a warning if it reaches global
 * memory, an address, a branch or an atomic. Where it cannot be followed, it is dropped. */
#pragma once

#include "runner/emulator/program.h"

/* A load, by one thread, of what was never written or lies outside its shared array. */
struct origin {
    uint64_t address; /* generic */
    uint32_t line;
    uint16_t thread;
    uint16_t size;
    uint16_t overrun; /* as an instruction's `array`, if the load was outside that */
};

/* The running block's origins. Number 0 stands for none. Starts as {0}. */
struct origins {
    struct origin *list;
    uint32_t count;
};

/* Which lanes of a register are marked, and with which origins. */
struct marks {
    uint32_t lanes;
    uint16_t origins[WARP_SIZE];
};

struct view;

/* Marks those of the lanes' loads into `destination` that were of unwritten memory. Each was at
 * offsets[lane] + skip in the view. */
void unset_check_load(struct warp *warp, const struct instruction *instruction,
                      const struct operand *destination, const struct view *view,
                      const uint32_t *offsets, uint32_t skip, uint32_t lanes);

/* Warns if the atomic is about to combine its value with unwritten memory. */
void unset_check_atomic(struct warp *warp, const struct instruction *instruction, unsigned lane,
                        const struct view *view, uint32_t offset);

/* Comes before each instruction in a frame that has marks, whatever its guard. */
void unset_follow(struct warp *warp, const struct instruction *instruction, uint32_t lanes);

/* These three are of the running frame. */
uint32_t unset_lanes(const struct warp *warp, const struct operand *operand);
uint16_t unset_origin(const struct warp *warp, const struct operand *operand, unsigned lane);
void unset_mark(struct warp *warp, const struct operand *operand, unsigned lane, uint16_t origin);
