#include "runner/grading/attribution.h"

#include "base/memory.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

/* The most that two events are taken to add to a launch. What is left over beyond that comes from
 * launches that overlap. */
#define MOST_OVERHEAD_US 6.0
#define LEAST_LAUNCH_US 1.0

/* A resource bounds a kernel that needs this share of its time for it. */
#define BOUNDING_SHARE 0.6

/* Beyond this share the kernel cannot be doing the declared work in the way that was measured. */
#define IMPOSSIBLE_SHARE 1.2

/* Up to this occupancy, a scheduler has at most one warp to choose from. */
#define STARVED_OCCUPANCY (1.0 / 16)

static bool is_amount(double value)
{
    return isfinite(value) && value >= 0;
}

static bool is_name(const char *name, size_t size)
{
    size_t length = 0;

    while (length < size && isprint((unsigned char)name[length]))
        length++;
    return length < size && name[length] == '\0';
}

bool attribution_accepts(const struct survey *survey)
{
    if (survey->kernel_count > SURVEY_LIMIT || !is_amount(survey->other_us))
        return false;

    for (uint32_t i = 0; i < survey->kernel_count; i++) {
        const struct launch_row *row = &survey->kernels[i].row;

        if (!is_name(row->kernel, sizeof row->kernel) || row->count == 0 || !is_amount(row->us) ||
            !is_amount(row->occupancy) || !is_amount(survey->kernels[i].blocks) ||
            (unsigned)row->occupancy_limit >= OCCUPANCY_LIMIT_COUNT)
            return false;
    }
    return true;
}

static double without_events(double us, uint64_t count, double overhead_us)
{
    return fmax(us - overhead_us * (double)count, LEAST_LAUNCH_US * (double)count);
}

static double total_us(const struct survey *survey, double overhead_us)
{
    double total = without_events(survey->other_us, survey->other_count, overhead_us);

    for (uint32_t i = 0; i < survey->kernel_count; i++)
        total +=
            without_events(survey->kernels[i].row.us, survey->kernels[i].row.count, overhead_us);
    return total;
}

/* The timed rounds had no events, so what the survey took beyond them is spread over its launches.
 */
static double overhead_of_events(const struct survey *survey, const struct timed_call *call)
{
    double count = (double)survey->other_count;

    for (uint32_t i = 0; i < survey->kernel_count; i++)
        count += (double)survey->kernels[i].row.count;
    return fmin(fmax((total_us(survey, 0) - call->us) / count, 0), MOST_OVERHEAD_US);
}

/* The work is declared for the whole call, so the rest of the call is taken to have done all of it
 * that it could have. Zero if nothing follows. */
static double share_for_work(double work, double per_second, const struct launch_row *row,
                             const struct timed_call *call)
{
    double share = (1e6 * work / per_second - (call->us - row->us)) / row->us;

    return share <= IMPOSSIBLE_SHARE ? share : 0;
}

static enum bound find_bound(const struct launch_row *row, double blocks,
                             const struct timed_call *call, const struct card *card)
{
    double starting_us =
        (double)row->count * card->launch_us + 1e6 * blocks / card->blocks_per_second;
    double flops = call->may_use_tensor_cores ? 0 : call->flops;
    const struct {
        enum bound bound;
        double share;
    } needs[] = {
        {BOUND_MEMORY, share_for_work(call->bytes, card->bytes_per_second, row, call)},
        {BOUND_COMPUTE, share_for_work(flops, card->flops_per_second, row, call)},
        {BOUND_LAUNCH, STARTING_WEIGHT * starting_us / row->us},
    };
    size_t most = 0;

    for (size_t i = 1; i < COUNT_OF(needs); i++) {
        if (needs[i].share > needs[most].share)
            most = i;
    }
    if (needs[most].share >= BOUNDING_SHARE)
        return needs[most].bound;

    /* One warp can keep a tensor core busy. */
    bool is_starved = row->occupancy <= STARVED_OCCUPANCY && !call->may_use_tensor_cores;
    return is_starved ? BOUND_LATENCY : BOUND_UNKNOWN;
}

void attribution_divide(const struct survey *survey, const struct timed_call *call,
                        const struct card *card, struct launch_row rows[SURVEY_LIMIT])
{
    double overhead_us = overhead_of_events(survey, call);
    double scale = call->us / total_us(survey, overhead_us);

    /* Only host code can account for time in which the device did nothing. */
    if (call->includes_host_time)
        scale = fmin(scale, 1);

    for (uint32_t i = 0; i < survey->kernel_count; i++) {
        struct launch_row *row = &rows[i];

        *row = survey->kernels[i].row;
        row->us = scale * without_events(row->us, row->count, overhead_us);
        row->share = row->us / call->us;
        row->bound = find_bound(row, survey->kernels[i].blocks, call, card);
    }
}
