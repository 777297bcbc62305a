/* A result's times in words: a GPU's measurements, and the emulator's estimates of them. A `char *`
 * that is returned is the caller's to free. */
#pragma once

#include "runner/core/result.h"

/* "2,425 GB/s, 303 GFLOP/s" and "77% of its copy bandwidth"; empty if that is not known. */
char *speed_rates(const struct throughput *throughput);
char *speed_share(const struct throughput *throughput);

/* "82.24 µs to 82.62 µs" */
char *speed_spread(const struct result_timing *timing);

/* "about 83.3 µs" */
char *speed_estimated_time(const struct estimate *estimate);

/* What must be said wherever an estimate is shown: that it is modelled, and how far off it may be.
 */
char *speed_caveat(const struct estimate *estimate);
