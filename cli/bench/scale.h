/* An axis of a chart: from values to pixels, and where its ticks go. */
#pragma once

#include "base/text.h"

#define TICK_LIMIT 16

struct scale {
    bool logarithmic;
    double lowest;
    double highest;
    double start; /* the pixel of `lowest` */
    double end;
};

/* To a tenth of a pixel. A scale of one value puts it in the middle. */
double scale_place(const struct scale *scale, double value);

/* Widens a scale of positive values to round ends, a linear one down to 0, and gives its ticks. */
size_t scale_round(struct scale *scale, double ticks[TICK_LIMIT]);

/* "0.5", "4,096", "64Ki", "25M" */
struct label tick_label(double value);
