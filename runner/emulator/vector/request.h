/* What a load or a store of a whole warp asks of one stretch of memory. */
#pragma once

#include "runner/emulator/operations/memory.h"
#include "runner/emulator/vector/lanes.h"

struct request {
    uint32_t offsets[WARP_SIZE]; /* lanes that are not part of it repeat the first that is */
    struct view view;
    uint32_t lanes;
    uint32_t strays;    /* lanes that read outside the shared array that they index */
    uint32_t repeating; /* lanes with the same offset as the lane before; never lane 0 */
    uint32_t following; /* lanes that are one access on from the lane before */
};

INLINE bool is_uniform(const struct request *request)
{
    return request->repeating == ALL_LANES - 1;
}

INLINE bool is_consecutive(const struct request *request)
{
    return request->following == ALL_LANES - 1 && request->lanes == ALL_LANES;
}
