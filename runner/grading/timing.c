#include "runner/grading/timing.h"

#include <stdlib.h>

/* What the grader's clock sees beyond the events: the eviction, and processes waking. */
#define SLACK_US 2000
#define SLACK_SHARE 0.05

static int ascending(const void *left, const void *right)
{
    double first = *(const double *)left;
    double second = *(const double *)right;

    return (first > second) - (first < second);
}

static double quantile(const double *sorted, size_t count, double share)
{
    double position = share * (double)(count - 1);
    size_t below = (size_t)position;
    size_t above = below + 1 < count ? below + 1 : below;

    return sorted[below] + (sorted[above] - sorted[below]) * (position - (double)below);
}

static bool is_possible(const struct timed_round *round)
{
    return round->device_us > 0 && round->device_us <= round->call_us;
}

static bool is_believable(const struct timed_round *round)
{
    return is_possible(round) && round->clock_us <= round->device_us * (1 + SLACK_SHARE) + SLACK_US;
}

struct timing timing_summarize(const struct timed_round *rounds, size_t count)
{
    double times[MOST_ROUNDS];
    size_t doubtful = 0;

    /* A round that is not believed counts at the grader's figure. A busy machine makes a few such,
     * which the median ignores; a forger gains nothing by them. */
    for (size_t i = 0; i < count; i++) {
        bool believed = is_believable(&rounds[i]);

        times[i] = believed                  ? rounds[i].device_us
                   : is_possible(&rounds[i]) ? rounds[i].clock_us
                                             : rounds[i].call_us;
        doubtful += !believed;
    }

    qsort(times, count, sizeof *times, ascending);
    return (struct timing){
        .median_us = quantile(times, count, 0.5),
        .p20_us = quantile(times, count, 0.2),
        .p80_us = quantile(times, count, 0.8),
        .rounds = count,
        .doubted = 2 * doubtful >= count,
    };
}

double timing_floor_us(const struct device *device, double bytes)
{
    double moved = bytes - (double)device->cache_bytes;

    return moved > 0 && device->bytes_per_second > 0 ? 1e6 * moved / device->bytes_per_second : 0;
}
