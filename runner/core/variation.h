/* The ways in which the emulator can run a call. CUDA allows each of them, so right code gives the
 * same answer in all. */
#pragma once

#include "runner/core/fill_kind.h"

#include <stdint.h>

enum variation {
    VARIATION_NONE,

    /* An access that races with an earlier write acts as if it had come first: a read gets the
     * older value, and a store or an atomic is lost. */
    VARIATION_STALE_READS,
    VARIATION_REVERSED, /* streams, blocks, warps and lanes go in the opposite order */

    /* What was never set holds other values. */
    VARIATION_OTHER_GARBAGE,
    VARIATION_NEGATIVE_GARBAGE,
    VARIATION_ZERO_GARBAGE,

    /* A shuffle from a lane that takes no part gives garbage, and not the 0 that cards give. */
    VARIATION_ABSENT_LANES,

    /* Runs as usual, and follows 32-bit overflows in the last block of each launch. */
    VARIATION_OVERFLOWS,
    VARIATION_COUNT,
};

/* What values hold until they are set. The word on the chip is one byte repeated. */
struct garbage {
    uint32_t on_chip; /* registers, and shared and local memory */
    uint32_t global;  /* the referee's poison, or what takes its place */
};

/* The first reads as a finite number of every type, as stale memory on a GPU usually does, and as
 * too large a one to pass for zero. Between them, the three show a wrong sum, maximum or minimum.
 */
#define GARBAGE_LARGE 0x4b4b4b4bU
#define GARBAGE_NEGATIVE 0xcbcbcbcbU
#define GARBAGE_NAN 0xffffffffU

static inline struct garbage variation_garbage(enum variation variation)
{
    if (variation == VARIATION_OTHER_GARBAGE)
        return (struct garbage){GARBAGE_NAN, GARBAGE_LARGE};
    if (variation == VARIATION_NEGATIVE_GARBAGE)
        return (struct garbage){GARBAGE_NEGATIVE, GARBAGE_NEGATIVE};
    if (variation == VARIATION_ZERO_GARBAGE)
        return (struct garbage){0, 0};
    return (struct garbage){GARBAGE_LARGE, POISON_WORD};
}
