/* Where a value that cannot be trusted came from, and the warning that a use of it gets. */
#pragma once

#include "runner/emulator/state/state.h"

enum origin_kind {
    ORIGIN_MEMORY,      /* a load of shared or global memory that nobody had written */
    ORIGIN_OVERRUN,     /* a load from outside the shared array that was indexed */
    ORIGIN_LOCAL,       /* a load of a part of a local array that was never set */
    ORIGIN_REGISTER,    /* a variable that was never set */
    ORIGIN_ABSENT_LANE, /* a shuffle from a lane that took no part */
    ORIGIN_OVERFLOW,    /* a result that does not fit in 32 bits */
};

struct origin {
    union {
        uint64_t address; /* generic, for the first two kinds */
        int64_t value;    /* that overflowed */
    };
    uint32_t line;
    uint16_t thread; /* these three are not for the kinds that threads share */
    uint16_t size;
    uint16_t array; /* as in an instruction */
    uint8_t kind;
    bool is_of_indices; /* an overflow in the user's own code, and not of loaded data or a hash */
};

/* A block's later values go unmarked. */
#define ORIGIN_LIMIT (UINT16_MAX - 1)

enum use_kind {
    USE_OUTPUT,
    USE_ADDRESS,
    USE_ATOMIC,
    USE_CONDITION,
    USE_SCRATCH,
    USE_PRODUCT,
};

struct use {
    enum use_kind kind;
    const char *name; /* goes on from "the value goes into "; NULL if the origin is the use */
    uint32_t line;
    uint32_t thread;
};

/* These two give the origin's number, or 0 past the limit. The second may give that of a recent one
 * of the same kind and line. */
uint16_t origins_add(struct origins *origins, struct origin origin);
uint16_t origins_share(struct origins *origins, struct origin origin);

void origins_warn(struct block *block, const struct origin *origin, const struct use *use);
