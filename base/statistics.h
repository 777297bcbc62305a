#pragma once

#include <stddef.h>

void statistics_sort(double *values, size_t count);

/* The value that `share` of at least one sorted value lie below, by linear interpolation. */
double statistics_quantile(const double *sorted, size_t count, double share);

struct midmean {
    double value; /* the mean of the middle half */
    double error; /* its standard error */
};

/* Of at least one sorted value. Like a median, it ignores the extremes. Unlike one, it does not
 * jump when the values fall into two groups of about the same size. */
struct midmean statistics_midmean(const double *sorted, size_t count);
