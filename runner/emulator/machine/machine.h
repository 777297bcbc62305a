/* Runs the warps of a block: their turns, barriers, collective instructions and calls. */
#pragma once

#include "runner/emulator/state/state.h"

/* block.c: a block serves one launch between a begin and an end. What running a block adds to its
 * counts never depends on the blocks that it ran before. */
struct block *block_create(void);
void block_destroy(struct block *block);
void block_begin_launch(struct block *block, const struct launch *launch, uint64_t step_limit,
                        struct fault *fault);
bool block_run(struct block *block, uint64_t turn);
void block_end_launch(struct block *block);

/* Zeroed memory for what a block keeps writing, in cache lines of the host that hold nothing else.
 * It is freed with free. */
void *block_allocate(size_t count, size_t size);

/* Adds the counts and warnings of another, which ran other blocks of the launch. */
void block_absorb(struct block *block, struct block *other);

/* warp.c: runs until each lane has exited, is at a barrier or has yielded. */
bool warp_take_turn(struct warp *warp);
void warp_park(struct warp *warp, struct path path);
struct path warp_unpark(struct warp *warp, uint32_t index);

/* barrier.c */
bool barrier_check_arrival(struct warp *warp);
void barriers_release_completed(struct block *block);
bool barriers_report_deadlock(struct block *block);

/* collective.c: instructions that several lanes carry out together. */
bool collective_arrive(struct warp *warp, struct path path);
bool collective_release(struct warp *warp, uint32_t index);

/* call.c */
bool call_kernel(struct warp *warp);
bool call_function(struct warp *warp, struct path path);
bool call_allocate(struct warp *warp, const struct instruction *instruction, uint32_t lanes);
void call_return(struct warp *warp, struct path path);
void call_exit(struct warp *warp, struct path path);
void frames_free_spare(struct block *block);

/* What allocating the launch's registers and local memory cost, once it has ended. */
uint64_t frames_allocation_steps(const struct block *block);

/* printf.c: the runtime's functions, for one lane. */
bool builtin_printf(struct warp *warp, const struct instruction *call, unsigned lane,
                    const uint64_t *arguments, uint32_t *result);
bool builtin_assert(struct warp *warp, const struct instruction *call, unsigned lane,
                    const uint64_t *arguments);
