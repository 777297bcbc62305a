/* cp.async. A copy reads its source at once, and reaches shared memory as late as it may: when its
 * thread waits for it. */
#pragma once

#include "runner/emulator/state/state.h"

#define COPY_BYTES_LIMIT 16

/* What one instruction began. */
struct pending_copy {
    uint32_t lanes; /* whose parts are still on their way */
    uint32_t size;
    uint32_t line;
    uint32_t offsets[WARP_SIZE];
    uint32_t groups[WARP_SIZE];
    unsigned char values[WARP_SIZE][COPY_BYTES_LIMIT];
};

bool copy_begin(struct warp *warp, const struct instruction *instruction, uint32_t lanes);
void copy_commit(struct warp *warp, uint32_t lanes);

/* Ends the lanes' committed copies, but for those of each one's `kept` newest groups. */
void copy_wait(struct warp *warp, uint32_t lanes, uint32_t kept);

/* Ends all of the lanes' copies, committed or not. */
void copy_end_all(struct warp *warp, uint32_t lanes);
