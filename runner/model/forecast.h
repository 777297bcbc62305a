/* The timing model's answer: how long a call would take on a card, where that time goes, and what
 * would save some of it. docs/model.md gives the method and its accuracy. */
#pragma once

#include "runner/core/insights.h"
#include "runner/model/card.h"
#include "runner/model/sizes.h"
#include "runner/model/work.h"

/* Of the estimate, as a share of the measured time. docs/model.md says how it was found. */
#define FORECAST_MEDIAN_ERROR 0.1

struct forecast_request {
    const struct card_model *card;
    const struct call_work *work;
    const struct call_sizes *checked; /* at which that work was done */
    const struct call_sizes *target;
    const struct task_list *plan; /* what the host code asks for at the target; NULL if unknown */
    bool is_cut_short;            /* the work is that of a call that failed */
};

void forecast_make(const struct forecast_request *request, struct forecast *out);
