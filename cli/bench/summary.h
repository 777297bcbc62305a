/* A benchmark's JSON (docs/bench.md), from which its table, its CSV and its plot are all made.
 * A solution's rows are those of the first "sizes", as far as it got. */
#pragma once

#include "base/json.h"
#include "base/text.h"

/* Adds a solution to what plan_describe gave. `path` is NULL for the reference. */
void summary_add(cJSON *summary, const char *name, const char *path, const cJSON *result);

/* Once all are in: gives each row its speed-up over the solution of this index. */
void summary_compare(cJSON *summary, int baseline);

bool summary_is_emulated(const cJSON *summary);

/* "NVIDIA H100 80GB HBM3", or words that cannot be taken for a GPU's name. */
const char *summary_device(const cJSON *summary);

/* The row of a solution at the size of this index, or NULL if it did not pass it. */
const cJSON *summary_row(const cJSON *solution, int size);

/* A row's median in microseconds, or its modelled cycles. */
double row_time(const cJSON *row);

/* "noisy", "throttled", both, or "". */
const char *row_doubts(const cJSON *row);

/* A number for people: "0.00412", "82.84", "302.5", "2,415". */
struct label figure_label(double value);
