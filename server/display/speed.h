/* A result's times in words: a GPU's measurements, and the emulator's estimates of them. */
#pragma once

#include "base/json.h"

/* Adds to a result's view:
 *   "timings": [{"sizes", "median", "spread", "rounds", "rates", "share"}],
 *   "estimates": [{"sizes", "time", "rates", "share"}],
 *   "estimate": {"time", "device", "sizes", "caveat"}, if there are any. */
void speed_add(cJSON *view, const cJSON *result);

/* What must be said wherever an estimate is shown: that it is modelled, and how far off it may be.
 * It is the caller's to free. */
char *speed_caveat(const cJSON *estimate);
