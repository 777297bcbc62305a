/* One chart of a benchmark's plot, as the values that plot.svg draws it from. */
#pragma once

#include "base/json.h"

/* With its labels. */
#define CHART_WIDTH 520
#define CHART_HEIGHT 380

/* One size, on the horizontal axis. */
struct station {
    int size; /* its index in the summary */
    double x;
    char *label;
};

struct chart {
    const cJSON *summary;
    const struct station *stations; /* from left to right */
    size_t count;
    bool logarithmic; /* the horizontal axis */

    /* NULL plots the time. "bytes" or "flops" plots that work over the time. */
    const char *work;
};

/* Adds "left", "right", "top", "bottom", "middle", "x_ticks", "y_ticks", "limit" and "lines". */
void chart_draw(const struct chart *chart, cJSON *view);

/* Adds the "colour" and the "dashes" of the solution of this index. */
void chart_add_style(cJSON *view, int solution);
