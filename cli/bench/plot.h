/* A benchmark's summary as an SVG. */
#pragma once

#include "base/text.h"
#include "cli/bench/summary.h"

/* Appends a chart of the time against the size, and beside it one of the rate if the problem gives
 * its work. Each value of the scalars that are not on the axis has its own pair. */
bool plot_render(const struct summary *summary, struct text *out, struct error *err);
