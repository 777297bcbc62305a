#include "server/display/labels.h"

#include "base/memory.h"

#include <math.h>
#include <stdio.h>

struct label whole_label(double number)
{
    return count_label(number > 0 && number < 1e18 ? (uint64_t)llround(number) : 0);
}

static struct label time_label(double microseconds, int significant_digits)
{
    static const char *const units[] = {"µs", "ms", "s"};
    double value = microseconds;
    size_t unit = 0;
    struct label label;

    for (; value >= 1000 && unit + 1 < COUNT_OF(units); unit++)
        value /= 1000;

    int decimals = significant_digits - 3 + (value < 100) + (value < 10);
    snprintf(label.text, sizeof label.text, "%.*f %s", decimals, value, units[unit]);
    return label;
}

struct label duration_label(double microseconds)
{
    return time_label(microseconds, 4);
}

struct label rough_duration_label(double microseconds)
{
    return time_label(microseconds, 3);
}

struct label rate_label(double rate)
{
    struct label label;

    if (rate >= 100)
        return whole_label(rate);

    snprintf(label.text, sizeof label.text, "%.3g", rate);
    return label;
}

struct label percent_label(double share)
{
    double percent = 100 * share;
    struct label label = {"under 0.01%"};

    if (percent >= 0.01)
        snprintf(label.text, sizeof label.text, percent < 10 ? "%.2g%%" : "%.0f%%", percent);
    return label;
}
