/* Which code does the arithmetic. Each gives the same results, and the tests compare them. */
#pragma once

enum emulator_dispatch {
    EMULATOR_FASTEST,  /* loops over a warp's lanes, in AVX2 if this CPU has it */
    EMULATOR_PORTABLE, /* the same loops, built for any CPU; the counts are the same too */
    EMULATOR_SCALAR,   /* one lane at a time */
};
