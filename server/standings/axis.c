#include "server/standings/axis.h"

#include "base/memory.h"
#include "base/rounding.h"
#include "server/display/display.h"

#include <math.h>

#define LOWEST_SCORE 0.01
#define MOST_TICKS 5

#define MARGIN_SHARE 0.04
#define LEAST_MARGIN 1.02

/* From this ratio of its ends, evenly spaced values would crowd at an axis's high end. */
#define WIDE_RATIO 5

struct axis axis_around(double lowest, double highest, bool emulated)
{
    double low = fmax(lowest, LOWEST_SCORE);
    double high = fmax(highest, low);
    double margin = fmax(pow(high / low, MARGIN_SHARE), LEAST_MARGIN);

    return (struct axis){low / margin, high * margin, emulated};
}

double axis_position(const struct axis *axis, double score)
{
    double within = fmin(fmax(score, axis->low), axis->high);

    return 100 * log(within / axis->low) / log(axis->high / axis->low);
}

double axis_score_at(const struct axis *axis, double position)
{
    return axis->low * pow(axis->high / axis->low, position / 100);
}

void axis_add_percent(cJSON *object, const char *key, double percent)
{
    json_add_number(object, key, round(100 * percent) / 100);
}

static void add_tick(cJSON *ticks, const struct axis *axis, double score)
{
    static const char *const times[] = {" µs", " ms", " s"};
    static const char *const counts[] = {"", "k", "M"};
    double value = score;
    size_t unit = 0;

    if (score < axis->low || score > axis->high)
        return;
    for (; value >= 1000 && unit + 1 < COUNT_OF(times); unit++)
        value /= 1000;

    cJSON *tick = json_append_object(ticks);
    double position = round(100 * axis_position(axis, score)) / 100;

    json_add_number(tick, "at", position);
    axis_add_percent(tick, "y", 100 - position);
    display_add(tick, "label", xformat("%g%s", value, (axis->emulated ? counts : times)[unit]));
}

/* Each is denser for a lower `sparseness`. */
static void add_even_ticks(cJSON *ticks, const struct axis *axis, int sparseness)
{
    int finest = 3 * (int)floor(log10((axis->high - axis->low) / MOST_TICKS));
    double step = round_number(finest + sparseness);

    for (long multiple = lround(axis->low / step); (double)multiple * step <= axis->high;
         multiple++)
        add_tick(ticks, axis, (double)multiple * step);
}

static void add_growing_ticks(cJSON *ticks, const struct axis *axis, int sparseness)
{
    for (int decade = (int)floor(log10(axis->low)); pow(10, decade) <= axis->high; decade++) {
        double power = pow(10, decade);

        if (sparseness < 2 || decade % (sparseness - 1) == 0)
            add_tick(ticks, axis, power);
        if (sparseness == 0) {
            add_tick(ticks, axis, 2 * power);
            add_tick(ticks, axis, 5 * power);
        }
        if (sparseness == 1)
            add_tick(ticks, axis, 3 * power);
    }
}

cJSON *axis_ticks(const struct axis *axis)
{
    for (int sparseness = 0;; sparseness++) {
        cJSON *ticks = cJSON_CreateArray();

        if (axis->high / axis->low >= WIDE_RATIO)
            add_growing_ticks(ticks, axis, sparseness);
        else
            add_even_ticks(ticks, axis, sparseness);

        if (cJSON_GetArraySize(ticks) <= MOST_TICKS)
            return ticks;
        cJSON_Delete(ticks);
    }
}
