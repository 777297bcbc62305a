/* What the checks of shared and of global memory are both given, and what they give back. */
#pragma once

#include "runner/emulator/program/program.h"

#define ACCESS_BYTES_LIMIT 128

struct view;

/* Accesses of one size by some of a warp's lanes. */
struct accesses {
    const struct view *view;
    const uint32_t *offsets; /* in the view, by lane */
    uint32_t lanes;
    uint32_t size;
    uint64_t granules; /* of shared memory, that they may lie in */
};

/* One lane's access. */
struct lane_access {
    const struct view *view;
    uint32_t offset;
    uint32_t size;
    unsigned lane;
};

/* With VARIATION_STALE_READS, what the lanes of the running load get in place of what memory holds.
 * Whoever carries the load out clears `lanes`. */
struct stale_values {
    uint32_t lanes;
    unsigned char bytes[WARP_SIZE][ACCESS_BYTES_LIMIT];
};

/* Takes those of a word's bytes that are in the mask from `previous`, the word as it once was. The
 * word holds the access's byte at `skip`. */
void stale_values_add(struct stale_values *stale, const struct lane_access *access, uint32_t skip,
                      uint8_t mask, const unsigned char previous[4]);
