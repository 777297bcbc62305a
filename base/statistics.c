#include "base/statistics.h"

#include <math.h>
#include <stdlib.h>

static int ascending(const void *left, const void *right)
{
    double first = *(const double *)left;
    double second = *(const double *)right;

    return (first > second) - (first < second);
}

void statistics_sort(double *values, size_t count)
{
    qsort(values, count, sizeof *values, ascending);
}

double statistics_quantile(const double *sorted, size_t count, double share)
{
    double position = share * (double)(count - 1);
    size_t below = (size_t)position;
    size_t above = below + 1 < count ? below + 1 : below;

    return sorted[below] + (sorted[above] - sorted[below]) * (position - (double)below);
}

struct midmean statistics_midmean(const double *sorted, size_t count)
{
    size_t cut = (count + 1) / 4;
    size_t kept = count - 2 * cut;
    double lowest = sorted[cut];
    double highest = sorted[count - 1 - cut];
    double sum = 0;
    double squares = 0;

    for (size_t i = cut; i < cut + kept; i++)
        sum += sorted[i];

    /* Yuen's estimate, from the values with the extremes drawn in to the quartiles. */
    double centre = (sum + (double)cut * (lowest + highest)) / (double)count;
    for (size_t i = 0; i < count; i++)
        squares += pow(fmin(fmax(sorted[i], lowest), highest) - centre, 2);

    return (struct midmean){sum / (double)kept,
                            kept > 1 ? sqrt(squares / (double)(kept * (kept - 1))) : 0};
}
