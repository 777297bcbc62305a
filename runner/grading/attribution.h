/* Divides the time of a call on a GPU among its kernels, and names what bounds each. */
#pragma once

#include "runner/core/device.h"
#include "runner/core/survey.h"

/* What is known of a call apart from its survey. */
struct timed_call {
    double us;    /* the median of the timed rounds */
    double bytes; /* these two are the problem's declared work, or 0 */
    double flops;
    bool includes_host_time;
    bool may_use_tensor_cores;
};

/* Whether the survey's counts, names and times can be used. An executor's could be anything. */
bool attribution_accepts(const struct survey *survey);

/* Gives a row for each kernel of a survey that is accepted. */
void attribution_divide(const struct survey *survey, const struct timed_call *call,
                        const struct card *card, struct launch_row rows[SURVEY_LIMIT]);
