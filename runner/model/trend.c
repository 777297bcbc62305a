#include "runner/model/trend.h"

#include <math.h>

/* A power that is this high is no accident of padding, and falls short of 2 only by lesser terms.
 */
#define NEARLY_QUADRATIC 1.75

/* A grid that has grown by less than this is taken to be fixed. */
#define GRID_GROWTH 1.5

bool trend_has_spread(const struct kernel_work *kernel)
{
    for (uint32_t i = 0; i < kernel->sighting_count; i++) {
        if (kernel->sightings[i].has_spread)
            return true;
    }
    return false;
}

double trend_most_blocks(const struct kernel_work *kernel)
{
    double most = 1;

    for (uint32_t i = 0; i < kernel->sighting_count; i++)
        most = fmax(most, kernel->sightings[i].blocks);
    return most;
}

const struct sighting *trend_largest_call(const struct kernel_work *kernel, double limit)
{
    const struct sighting *found = NULL;

    for (uint32_t i = 0; i < kernel->sighting_count; i++) {
        const struct sighting *one = &kernel->sightings[i];

        if (one->data_bytes <= limit && (!found || one->data_bytes >= found->data_bytes))
            found = one;
    }
    return found;
}

/* Whether a size that will grow no further explains the added launches, as k does in a top-k. */
static bool launches_follow_a_fixed_size(const struct sighting *before, const struct sighting *now,
                                         const struct call_sizes *target)
{
    for (int i = 0; i < SIZE_LIMIT; i++) {
        if (now->scalars[i] == target->scalars[i] && before->scalars[i] > 0 &&
            now->launches * before->scalars[i] == before->launches * now->scalars[i])
            return true;
    }
    return false;
}

struct trend trend_find(const struct kernel_work *kernel, const struct call_sizes *checked,
                        const struct call_sizes *target)
{
    double data_bytes = sizes_data_bytes(checked);
    const struct sighting *now = trend_largest_call(kernel, data_bytes);
    const struct sighting *before = trend_largest_call(kernel, TREND_EARLIER_SHARE * data_bytes);

    if (!now || !before || before->bytes == 0 || !(now->data_bytes > before->data_bytes))
        return (struct trend){0, 1};

    double span = log(now->data_bytes / before->data_bytes);
    bool adds_launches = !launches_follow_a_fixed_size(before, now, target);
    double launches =
        adds_launches && before->launches > 1 ? log(now->launches / before->launches) / span : 0;

    /* A kernel that had barely begun to work says nothing of how its work grows. */
    bool was_at_work = before->bytes >= before->launches * before->data_bytes / 4;
    double power = was_at_work
                       ? log(now->bytes / now->launches / (before->bytes / before->launches)) / span
                       : 1;

    return (struct trend){
        fmin(fmax(launches, 0), 1),
        power >= NEARLY_QUADRATIC ? 2 : fmax(power, 1),
        .added_launches = adds_launches ? fmax(now->launches - before->launches, 0) / span : 0,
        .has_fixed_grid = now->blocks < GRID_GROWTH * before->blocks &&
                          GRID_GROWTH * now->blocks > trend_most_blocks(kernel),
        .is_known = true,
    };
}
