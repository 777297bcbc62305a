#include "server/display/labels.h"

#include "base/memory.h"

#include <inttypes.h>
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

bool is_exact_integer(double number)
{
    return number == floor(number) && fabs(number) < 1e15;
}

struct label value_label(double number)
{
    /* JSON keeps 15 digits, so a float may come back a little off. */
    bool is_float = fabs((float)number - number) <= fabs(number) * 1e-14;
    struct label label = {"nan"};

    for (int digits = is_exact_integer(number) ? 15 : 1; digits <= 17 && !isnan(number); digits++) {
        snprintf(label.text, sizeof label.text, "%.*g", digits, number);

        double read_back = strtod(label.text, NULL);
        if (is_float ? (float)read_back == (float)number : read_back == number)
            break;
    }
    return label;
}

struct label nonzero_label(uint64_t count)
{
    return count > 0 ? count_label(count) : (struct label){""};
}

struct label number_label(uint64_t number)
{
    struct label label = {""};

    if (number > 0)
        snprintf(label.text, sizeof label.text, "%" PRIu64, number);
    return label;
}
