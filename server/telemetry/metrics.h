/* This process's counters and histograms, and Prometheus's text format. Any thread may use them.
 *
 * Labels are given in pairs: LABELS("route", pattern, "status", "200"). */
#pragma once

#include "base/text.h"

#define LABELS(...) ((const char *const[]){__VA_ARGS__, NULL})

enum metric {
    METRIC_REQUESTS,
    METRIC_REQUEST_SECONDS,
    METRIC_VERDICTS,
    METRIC_WAITING_SECONDS,
    METRIC_GRADING_SECONDS,
    METRIC_COUNT,
};

/* Adds `value` to a counter, or makes it one observation of a histogram. Once a metric has 2,000
 * sets of labels, further sets are dropped. */
void metrics_record(enum metric metric, const char *const *labels, double value);

/* Appends all that has been recorded. */
void metrics_write(struct text *out);

/* For a figure that is read when it is asked for: its heading, then each of its samples. `labels`
 * may be NULL. */
void metrics_write_heading(struct text *out, const char *name, const char *type, const char *help);
void metrics_write_sample(struct text *out, const char *name, const char *const *labels,
                          double value);
