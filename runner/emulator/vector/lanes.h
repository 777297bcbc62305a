/* What the loops share. Each computes all lanes, running or not, and keeps the running ones. */
#pragma once

#include "runner/emulator/state/state.h"

#ifdef VECTOR_AVX2
#include <immintrin.h>
#endif

#define INLINE static inline __attribute__((always_inline))

/* As many lanes as one AVX2 register holds. */
#define CHUNK_LANES 8
typedef uint32_t chunk __attribute__((vector_size(4 * CHUNK_LANES), aligned(1), may_alias));

/* Looked up, because not every vector unit can shift each lane by its own amount. */
static const uint32_t lane_bits[WARP_SIZE] = {
    1U << 0,  1U << 1,  1U << 2,  1U << 3,  1U << 4,  1U << 5,  1U << 6,  1U << 7,
    1U << 8,  1U << 9,  1U << 10, 1U << 11, 1U << 12, 1U << 13, 1U << 14, 1U << 15,
    1U << 16, 1U << 17, 1U << 18, 1U << 19, 1U << 20, 1U << 21, 1U << 22, 1U << 23,
    1U << 24, 1U << 25, 1U << 26, 1U << 27, 1U << 28, 1U << 29, 1U << 30, 1U << 31,
};

static const struct row zero_row;

/* All ones if the lane is in the mask, and otherwise zero. */
INLINE uint32_t lane_select(uint32_t lanes, int lane)
{
    return -(uint32_t)((lanes & lane_bits[lane]) != 0);
}

INLINE uint32_t blend(uint32_t select, uint32_t chosen, uint32_t otherwise)
{
    return (chosen & select) | (otherwise & ~select);
}

/* The mask of the lanes whose select is all ones. */
INLINE uint32_t lanes_selected(const uint32_t *selects)
{
    uint32_t lanes = 0;

#ifdef VECTOR_AVX2
    for (int lane = 0; lane < WARP_SIZE; lane += CHUNK_LANES)
        lanes |= (uint32_t)_mm256_movemask_ps((__m256) * (const chunk *)&selects[lane]) << lane;
#else
    for (int lane = 0; lane < WARP_SIZE; lane++)
        lanes |= selects[lane] & lane_bits[lane];
#endif
    return lanes;
}

/* In whole chunks: a later load of one would wait long on two stores of half. */
INLINE void copy_row(void *to, const void *from)
{
    for (int i = 0; i < WARP_SIZE / CHUNK_LANES; i++)
        ((chunk *)to)[i] = ((const chunk *)from)[i];
}

INLINE void commit(struct row *row, const uint32_t *restrict values, uint32_t lanes)
{
    if (lanes == ALL_LANES) {
        copy_row(row, values);
        return;
    }

    for (int lane = 0; lane < WARP_SIZE; lane++)
        row->lanes[lane] = blend(lane_select(lanes, lane), values[lane], row->lanes[lane]);
}
