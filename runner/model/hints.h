/* Advice on speed, in the order of the time that it would save. docs/hints.md lists it. */
#pragma once

#include "runner/core/insights.h"
#include "runner/model/estimate.h"

/* Adds to a forecast that has its time, and leaves room for one more note. For a call that was cut
 * short, a saving is given only as a share. */
void hints_list(const struct card_model *card, const struct projection *projection,
                const struct kernel_time *times, bool is_cut_short, struct forecast *out);
