/* Finds loads of memory that nobody had written, and marks their results.
 *
 * Shared and global memory hold a known pattern until they are written, so a load finds it by
 * looking at what it got. Local memory has an origin for each word. */
#pragma once

#include "runner/emulator/state/state.h"

/* The origin of a word of local memory that has not been set. */
#define LOCAL_UNSET UINT16_MAX

/* Marks those of the loads into `destination` that were of unwritten memory. Each was `skip` bytes
 * on from its lane's offset. */
void unset_check_load(struct warp *warp, const struct instruction *instruction,
                      const struct operand *destination, const struct accesses *accesses,
                      uint32_t skip);

/* Carries marks between a register and local memory, for a load or a store. */
void unset_follow_local(struct warp *warp, const struct instruction *instruction,
                        const struct operand *operand, const struct accesses *accesses,
                        uint32_t skip);

/* Warns if the atomic is about to combine its value with unwritten memory. */
void unset_check_atomic(struct warp *warp, const struct instruction *instruction,
                        const struct lane_access *access);
