#pragma once

#include <stddef.h>

void statistics_sort(double *values, size_t count);

/* The value that `share` of at least one sorted value lie below, by linear interpolation. */
double statistics_quantile(const double *sorted, size_t count, double share);
