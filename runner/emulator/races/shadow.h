/* What a block remembers of its shared memory, to find races and reads of what nobody wrote.
 *
 * Writes are recorded word by word. Most reads come between two barriers with no write near them,
 * so a read is only logged, and is spread over its words if a write does come. */
#pragma once

#include "runner/emulator/records/touch.h"
#include "runner/emulator/state/state.h"

/* With more reads than this between two barriers, the older ones are forgotten. */
#define PENDING_READ_LIMIT 4096

struct word_uses {
    struct touch reads[2]; /* the last, and one by another thread */
    struct touch update;   /* the last atomic */
};

struct pending_read {
    uint32_t offsets[WARP_SIZE];
    uint32_t lanes;
    uint32_t size;
    struct touch touch; /* by lane 0 */
};

/* A shadow starts as {0}. */
void shadow_begin_block(struct block *block);
void shadow_free(struct shadow *shadow);

/* All of the block's running warps have met at a barrier. */
void shadow_sync_block(struct block *block);

/* The warp has used a flag, a lock or an mbarrier in shared memory. */
void shadow_synchronize(struct warp *warp, bool acquires, bool releases);

/* Each of these warns of the races that the access is part of, and remembers it. */
void shadow_load(struct warp *warp, const struct instruction *instruction,
                 const struct accesses *accesses);
void shadow_load_lane(struct warp *warp, const struct instruction *instruction,
                      const struct lane_access *access);

/* These two carry the store out. */
void shadow_store(struct warp *warp, const struct instruction *instruction,
                  const struct accesses *accesses);
void shadow_store_lane(struct warp *warp, const struct instruction *instruction,
                       const struct lane_access *access, uint64_t value);

/* Comes before an atomic. False if the launch's variation lets its change be lost. One that
 * changes nothing may get a stale value. */
bool shadow_update(struct warp *warp, const struct instruction *instruction,
                   const struct lane_access *access, bool is_change);

/* An asynchronous copy of whole words may write at any time from its beginning to its end. Only the
 * second of these changes shared memory. */
void shadow_begin_copy(struct warp *warp, uint32_t line, const struct lane_access *access,
                       const unsigned char *values);
void shadow_end_copy(struct warp *warp, uint32_t line, const struct lane_access *access,
                     const unsigned char *values);

/* The granules from one offset to another. No access straddles two. */
static inline uint64_t shadow_granules(const struct shadow *shadow, uint32_t lowest,
                                       uint32_t highest)
{
    return (2ULL << (highest >> shadow->granule_shift)) -
           (1ULL << (lowest >> shadow->granule_shift));
}
