/* What a kernel of litmus.cu is told to do about order. Compiled as C and as CUDA. */
#pragma once

enum {
    SYNC_WARP = 1 << 0,
    SYNC_BLOCK = 1 << 1,

    /* Before a flag is set or a lock is given back. */
    FENCE = 1 << 2,
    BLOCK_FENCE = 1 << 3,

    /* After a lock is taken. */
    ENTRY_FENCE = 1 << 4,
    ENTRY_BLOCK_FENCE = 1 << 5,

    RELAY_FENCE = 1 << 6, /* by the middle one of three */
    RELEASE = 1 << 7,
    BLOCK_RELEASE = 1 << 8,
    BLOCK_ATOMIC = 1 << 9,
};
