/* A logarithmic axis of scores, on which twice as fast is the same distance everywhere. */
#pragma once

#include "base/json.h"

struct axis {
    double low;
    double high;
    bool emulated; /* cycles, not microseconds */
};

/* Covers both scores with a margin, even if they are equal or zero. */
struct axis axis_around(double lowest, double highest, bool emulated);

/* Where a score lies, as a percentage from the low end. One beyond an end lies at that end. */
double axis_position(const struct axis *axis, double score);
double axis_score_at(const struct axis *axis, double position);

/* A few round scores: [{"at": a position, "y": the same from the high end, "label": "2 ms" or
 * "50k"}]. */
cJSON *axis_ticks(const struct axis *axis);

/* Adds a position or a length, with no more digits than a drawing needs. */
void axis_add_percent(cJSON *object, const char *key, double percent);
