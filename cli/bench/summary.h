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

/* Any row's estimate, for the card that it is of and its error; NULL if there is none. */
const cJSON *summary_estimate(const cJSON *summary);

/* "NVIDIA H100 80GB HBM3", or words that cannot be taken for a GPU's name. The caller frees it. */
char *summary_device(const cJSON *summary);

/* The row of a solution at the size of this index, or NULL if it did not pass it. */
const cJSON *summary_row(const cJSON *solution, int size);

/* A member of the row, or for a key such as "modelled_us", of its estimate. */
const cJSON *row_member(const cJSON *row, const char *key);

/* A row's median or estimate, and the card's limit, in microseconds. */
double row_time(const cJSON *row);
double row_limit(const cJSON *row);

/* "noisy", "throttled", both, or "". */
const char *row_doubts(const cJSON *row);

/* A number for people: "0.00412", "82.84", "302.5", "2,415". */
struct label figure_label(double value);
