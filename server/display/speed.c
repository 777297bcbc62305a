#include "server/display/speed.h"

#include "base/memory.h"
#include "server/display/labels.h"

char *speed_rates(const struct throughput *throughput)
{
    struct text text = {0};

    if (throughput->gb_per_s > 0)
        text_format(&text, "%s GB/s", rate_label(throughput->gb_per_s).text);
    if (throughput->gflop_per_s > 0)
        text_format(&text, "%s%s GFLOP/s", text.length ? ", " : "",
                    rate_label(throughput->gflop_per_s).text);
    return text_take(&text);
}

char *speed_share(const struct throughput *throughput)
{
    if (throughput->share_of_limit <= 0)
        return xstrdup("");
    return xformat("%s of its %s", percent_label(throughput->share_of_limit).text,
                   throughput->bound == BOUND_MEMORY ? "copy bandwidth" : "fp32 rate");
}

char *speed_spread(const struct result_timing *timing)
{
    return xformat("%s to %s", duration_label(timing->p20_us).text,
                   duration_label(timing->p80_us).text);
}

char *speed_estimated_time(const struct estimate *estimate)
{
    return xformat("about %s", rough_duration_label(estimate->us).text);
}

char *speed_caveat(const struct estimate *estimate)
{
    if (estimate->median_error <= 0)
        return xstrdup("Modelled, not measured. The model's error is not known.");
    return xformat("Modelled, not measured. Half of such estimates are within %s of the real time.",
                   percent_label(estimate->median_error).text);
}
