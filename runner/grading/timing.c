#include "runner/grading/timing.h"

#include "base/statistics.h"

#include <math.h>

#define FEWEST_ROUNDS 5

/* A steady solution gets this many rounds or this long, and an unsteady one up to MOST_ROUNDS. */
#define USUAL_ROUNDS 50
#define USUAL_SECONDS 0.2
#define MOST_SECONDS 0.35

/* A median that is less certain than both of these is noisy. More rounds are run until it is
 * certain to a fraction of that, so that separate gradings agree. */
#define NOISY_US 0.3
#define NOISY_SHARE 0.01
#define STEADY_FRACTION 0.4

/* Events that give less than this share of a round's time have been overruled beyond chance. */
#define DOUBTFUL_SHARE 0.7

/* What the grader's clock sees beyond the events: the eviction, and processes waking. */
#define SLACK_US 2000
#define SLACK_SHARE 0.05

static bool is_possible(const struct timed_round *round)
{
    return round->device_us > 0 && round->device_us <= round->call_us;
}

static bool is_believable(const struct timed_round *round)
{
    return is_possible(round) && round->clock_us <= round->device_us * (1 + SLACK_SHARE) + SLACK_US;
}

static double tolerated_us(const struct timing *timing)
{
    return fmax(NOISY_US, NOISY_SHARE * timing->median_us);
}

struct timing timing_summarize(const struct timed_round *rounds, size_t count)
{
    double times[MOST_ROUNDS];
    size_t doubtful = 0;
    bool throttled = false;

    /* A round that is not believed counts at the grader's figure. A busy machine makes a few such,
     * which the median ignores; a forger gains nothing by them. */
    for (size_t i = 0; i < count; i++) {
        bool believed = is_believable(&rounds[i]);

        times[i] = believed                  ? rounds[i].device_us
                   : is_possible(&rounds[i]) ? rounds[i].clock_us
                                             : rounds[i].call_us;
        doubtful += !believed || rounds[i].events_us < DOUBTFUL_SHARE * rounds[i].device_us;
        throttled |= rounds[i].throttled;
    }

    statistics_sort(times, count);
    struct midmean middle = statistics_midmean(times, count);
    struct timing timing = {
        .median_us = middle.value,
        .p20_us = statistics_quantile(times, count, 0.2),
        .p80_us = statistics_quantile(times, count, 0.8),
        .uncertainty_us = 2 * middle.error,
        .rounds = count,
        .throttled = throttled,
        .doubted = 2 * doubtful >= count,
    };
    timing.noisy = timing.uncertainty_us > tolerated_us(&timing);
    return timing;
}

bool timing_wants_more(const struct timing *timing, double seconds)
{
    if (timing->rounds < FEWEST_ROUNDS)
        return true;
    if (timing->rounds < USUAL_ROUNDS && seconds < USUAL_SECONDS)
        return true;
    return timing->rounds < MOST_ROUNDS && seconds < MOST_SECONDS &&
           timing->uncertainty_us > STEADY_FRACTION * tolerated_us(timing);
}

double timing_floor_us(const struct device *device, double bytes)
{
    double moved = bytes - (double)device->cache_bytes;

    return moved > 0 && device->bytes_per_second > 0 ? 1e6 * moved / device->bytes_per_second : 0;
}
