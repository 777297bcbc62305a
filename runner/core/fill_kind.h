/* How a buffer starts. Compiled as C and as CUDA. */
#pragma once

enum fill_kind {
    FILL_POISON,
    FILL_UNIFORM,
    FILL_NORMAL,
    FILL_CONSTANT,
    FILL_VALUES,
};

/* What memory holds until it is written: NaN as half, float and double, and unlike any NaN that a
 * GPU computes, so that "never written" can be told from "computed from garbage". */
#define POISON_WORD 0xfff5ffa5U
