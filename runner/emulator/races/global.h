/* Finds races in global memory, by holding each access against the history of its words.
 *
 * Reads are only worth keeping where the launch also writes. Its first block shows which regions
 * those are, and they are watched from then on. The checks cost no steps. */
#pragma once

#include "runner/emulator/records/history.h"
#include "runner/emulator/state/state.h"

/* Of one launch. It only changes while blocks run in order. */
struct global_shadow {
    struct history *history;
    struct publications publications;
    bool *watched_regions;
    bool watches_all;
    bool has_missed_reads; /* a later block wrote to a region that was not watched */
};

/* Each of these warns of the races that the accesses are part of, and remembers them. */
void global_load(struct warp *warp, const struct instruction *instruction,
                 const struct accesses *accesses);
void global_load_lane(struct warp *warp, const struct instruction *instruction,
                      const struct lane_access *access);

/* As global_load_lane, whether or not the region is watched. The launch has a shadow. */
void global_remember_look(struct warp *warp, const struct instruction *instruction,
                          const struct lane_access *access);

/* These two carry the store out, if the launch has a shadow. They give false, with no fault, if the
 * block must stop because others are running too. */
bool global_store(struct warp *warp, const struct instruction *instruction,
                  const struct accesses *accesses);
bool global_store_lane(struct warp *warp, const struct instruction *instruction,
                       const struct lane_access *access, uint64_t value);

/* atomics.c: comes before an atomic changes `old` to `value`. Blocks are running in order. False if
 * the launch's variation lets the change be lost. One that changes nothing may get a stale value.
 */
bool global_update(struct warp *warp, const struct instruction *instruction,
                   const struct lane_access *access, uint64_t old, uint64_t value);
