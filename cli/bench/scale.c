#include "cli/bench/scale.h"

#include "base/memory.h"
#include "base/rounding.h"

#include <math.h>
#include <stdio.h>

#define MOST_TICKS 9

double scale_place(const struct scale *scale, double value)
{
    double share = 0.5;

    if (scale->highest > scale->lowest)
        share = scale->logarithmic
                    ? log(value / scale->lowest) / log(scale->highest / scale->lowest)
                    : (value - scale->lowest) / (scale->highest - scale->lowest);
    return round(10 * (scale->start + share * (scale->end - scale->start))) / 10;
}

/* The index of the first round number that is at least `value`. */
static int index_above(double value)
{
    int index = 3 * (int)floor(log10(value));

    while (round_number(index) < value)
        index++;
    return index;
}

static size_t round_linear(struct scale *scale, double *ticks)
{
    double step = round_number(index_above(scale->highest / (MOST_TICKS - 2)));
    size_t steps = (size_t)floor(scale->highest * 1.02 / step) + 1;

    for (size_t i = 0; i <= steps; i++)
        ticks[i] = step * (double)i;
    scale->lowest = 0;
    scale->highest = ticks[steps];
    return steps + 1;
}

static size_t round_logarithmic(struct scale *scale, double *ticks)
{
    int first = index_above(scale->lowest / 1.02) - 1;
    int last = index_above(scale->highest * 1.02);
    int span = last - first;

    /* Every round number, or else only powers of ten. */
    int stride = span < MOST_TICKS ? 1 : 3 * (span / (3 * MOST_TICKS) + 1);
    size_t count = 0;

    for (int index = first; index <= last; index++) {
        if (index % stride == 0)
            ticks[count++] = round_number(index);
    }
    scale->lowest = round_number(first);
    scale->highest = round_number(last);
    return count;
}

size_t scale_round(struct scale *scale, double ticks[TICK_LIMIT])
{
    return scale->logarithmic ? round_logarithmic(scale, ticks) : round_linear(scale, ticks);
}

struct label tick_label(double value)
{
    static const struct {
        double size;
        const char *suffix;
    } units[] = {{1e9, "G"}, {0x1p30, "Gi"}, {1e6, "M"}, {0x1p20, "Mi"}, {1e3, "k"}, {1024, "Ki"}};
    struct label label;

    for (size_t i = 0; value >= 10000 && i < COUNT_OF(units); i++) {
        if (fmod(value, units[i].size) == 0 && value < 1000 * units[i].size) {
            snprintf(label.text, sizeof label.text, "%.0f%s", value / units[i].size,
                     units[i].suffix);
            return label;
        }
    }

    if (value >= 0 && value < 1e12 && value == floor(value))
        return count_label((uint64_t)value);
    snprintf(label.text, sizeof label.text, "%.6g", value);
    return label;
}
