#include "runner/model/trend.h"

#include <math.h>

/* A trend is taken from a call with at most this share of the data. */
#define EARLIER_SHARE (1.0 / 3)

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

struct trend trend_find(const struct kernel_work *kernel, double data_bytes)
{
    const struct sighting *now = trend_largest_call(kernel, data_bytes);
    const struct sighting *before = trend_largest_call(kernel, EARLIER_SHARE * data_bytes);

    if (!now || !before || before->bytes == 0 || !(now->data_bytes > before->data_bytes))
        return (struct trend){0, 1};

    double span = log(now->data_bytes / before->data_bytes);
    return (struct trend){
        fmin(fmax(log(now->launches / before->launches) / span, 0), 1),
        fmin(fmax(log(now->bytes / before->bytes) / span, 1), 2),
        now->blocks == before->blocks && now->blocks == trend_most_blocks(kernel),
    };
}
