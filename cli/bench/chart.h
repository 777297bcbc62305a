/* One chart of a benchmark's plot, as the values that plot.svg draws it from. */
#pragma once

#include "cli/bench/summary.h"

/* With its labels. */
#define CHART_WIDTH 520
#define CHART_HEIGHT 380

/* One size, on the horizontal axis. */
struct station {
    size_t size; /* its index in the summary */
    double x;
    char *label;
};

/* What the vertical axis shows. */
enum quantity {
    QUANTITY_TIME,
    QUANTITY_BYTE_RATE,
    QUANTITY_FLOP_RATE,
};

struct chart {
    const struct summary *summary;
    const struct station *stations; /* from left to right */
    size_t count;
    bool logarithmic; /* the horizontal axis */
    enum quantity quantity;
};

/* Adds "left", "right", "top", "bottom", "middle", "x_ticks", "y_ticks", "limit" and "lines".
 * True if it has drawn the limit. */
bool chart_draw(const struct chart *chart, cJSON *view);

/* Adds the "colour" and the "dashes" of the solution of this index. */
void chart_add_style(cJSON *view, size_t solution);
