/* Finds barriers that only a part of a block reaches.
 *
 * A barrier does not wait for threads that have exited, so an early return is sound. What is not is
 * to go past the barrier to code that follows it. A thread did so if the last choice that it made
 * before it exited lies after the barrier. A store there proves nothing, because the compiler
 * merges that of an early return with the last one. */
#pragma once

#include "runner/emulator/state/state.h"

/* Sets FLAG_TAKEN_LEAVES and FLAG_UNTAKEN_LEAVES, where a barrier may come before the branch. */
void exits_trace(struct function *function);

/* For an instruction with either flag, of which `taken` pass the guard. */
void exits_note(struct warp *warp, const struct instruction *branch, uint32_t lanes,
                uint32_t taken);

/* Comes when a barrier of the whole block completes. The path is one of those that wait there. */
void exits_check(struct warp *warp, const struct path *path);
