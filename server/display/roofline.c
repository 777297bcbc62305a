#include "server/display/roofline.h"

#include "server/display/labels.h"

#include <math.h>

#define MOST_TICKS 5

/* The least factors between what is drawn and the ends of an axis. */
#define SIDE_MARGIN 5
#define END_MARGIN 1.2

/* A rate outside this range is a mistake, and would make an axis endless. */
#define LOWEST_RATE 1e-12
#define HIGHEST_RATE 1e12

/* In GB/s and GFLOP/s; 0 if unknown. */
struct rates {
    double bytes;
    double flops;
};

struct roofline {
    struct rates solution;
    struct rates card;
    double par_speedup; /* over the solution; 0 without a par */
    size_t size_count;
};

/* Logarithmic, between two powers of ten. */
struct decades {
    int low;
    int high;
    bool upwards;
};

static double usable(double rate)
{
    return rate >= LOWEST_RATE && rate <= HIGHEST_RATE ? rate : 0;
}

static void add_size(struct roofline *roofline, const struct throughput *throughput,
                     struct card_limits limits)
{
    double weight = 1.0 / (double)roofline->size_count;

    roofline->solution.bytes *= pow(usable(throughput->gb_per_s), weight);
    roofline->solution.flops *= pow(usable(throughput->gflop_per_s), weight);
    roofline->card = (struct rates){usable(limits.gb_per_s), usable(limits.gflop_per_s)};
}

static struct roofline roofline_of(const struct result *result, const struct score *par)
{
    struct roofline roofline = {
        .solution = {1, 1},
        .par_speedup = result->score && par ? usable(result->score->value / par->value) : 0,
        .size_count = result->timing_count + result->modelled_count,
    };

    for (size_t i = 0; i < result->timing_count; i++)
        add_size(&roofline, &result->timings[i].throughput, result->device.limits);
    for (size_t i = 0; i < result->modelled_count; i++) {
        const struct estimate *estimate = result->modelled[i].estimate;

        if (estimate)
            add_size(&roofline, &estimate->throughput, estimate->limits);
    }
    return roofline;
}

static struct decades scale_around(double lowest, double highest, bool upwards)
{
    return (struct decades){(int)floor(log10(lowest)), (int)ceil(log10(highest)), upwards};
}

/* As a percentage of the drawing, from its left or its top. */
static void add_place(cJSON *view, const char *key, struct decades scale, double value)
{
    double share = (log10(value) - scale.low) / (scale.high - scale.low);

    json_add_number(view, key, round(1e4 * (scale.upwards ? 1 - share : share)) / 100);
}

static void add_ticks(cJSON *plot, const char *key, struct decades scale)
{
    cJSON *ticks = cJSON_AddArrayToObject(plot, key);
    int step = 1 + (scale.high - scale.low - 1) / MOST_TICKS;

    for (int decade = scale.high; decade >= scale.low; decade -= step) {
        cJSON *tick = json_append_object(ticks);

        add_place(tick, "at", scale, pow(10, decade));
        json_add_string(tick, "label", rate_label(pow(10, decade)).text);
    }
}

/* The most GFLOP/s that the card can give this problem. */
static double roof_of(const struct roofline *roofline)
{
    double intensity = roofline->solution.flops / roofline->solution.bytes;

    return fmin(roofline->card.flops, intensity * roofline->card.bytes);
}

static void add_plot(cJSON *view, const struct roofline *roofline)
{
    struct rates card = roofline->card;
    double own = roofline->solution.flops;
    double par = roofline->par_speedup > 0 ? own * roofline->par_speedup : own;
    double intensity = own / roofline->solution.bytes;
    double ridge = card.flops / card.bytes;
    double roof = roof_of(roofline);

    struct decades x = scale_around(fmin(intensity, ridge) / SIDE_MARGIN,
                                    fmax(intensity, ridge) * SIDE_MARGIN, false);
    struct decades y = scale_around(fmin(fmin(own, par), roof / SIDE_MARGIN) / END_MARGIN,
                                    fmax(fmax(own, par), card.flops) * END_MARGIN, true);

    /* The slope enters by the left side or by the floor. */
    double entry = fmax(pow(10, x.low), pow(10, y.low) / card.bytes);
    cJSON *plot = cJSON_AddObjectToObject(view, "plot");

    add_ticks(plot, "x_ticks", x);
    add_ticks(plot, "y_ticks", y);
    add_place(plot, "entry_x", x, entry);
    add_place(plot, "entry_y", y, entry * card.bytes);
    add_place(plot, "ridge_x", x, ridge);
    add_place(plot, "ridge_y", y, card.flops);
    add_place(plot, "x", x, intensity);
    add_place(plot, "roof_y", y, roof);
    add_place(plot, "own_y", y, own);
    add_place(plot, "par_y", y, par);

    json_add_string(plot, "intensity", rate_label(intensity).text);
    json_add_string(plot, "bandwidth", rate_label(card.bytes).text);
    json_add_string(plot, "peak", rate_label(card.flops).text);
    cJSON_AddBoolToObject(plot, "by_memory", intensity < ridge);
}

static void add_mark(cJSON *view, const char *key, double rate, double limit, double highest)
{
    cJSON *mark = cJSON_AddObjectToObject(view, key);

    json_add_string(mark, "rate", rate_label(rate).text);
    json_add_string(mark, "share", percent_label(rate / limit).text);
    json_add_number(mark, "width", round(1000 * rate / highest) / 10);
}

static void add_marks(cJSON *view, double own, double par_speedup, double limit)
{
    double highest = fmax(fmax(own, own * par_speedup), limit);

    add_mark(view, "own", own, limit, highest);
    add_mark(view, "roof", limit, limit, highest);
    if (par_speedup > 0)
        add_mark(view, "par", own * par_speedup, limit, highest);
    cJSON_AddBoolToObject(view, "exceeded", highest > limit);
}

cJSON *roofline_view(const struct result *result, const struct score *par)
{
    struct roofline roofline = roofline_of(result, par);
    bool has_bytes = roofline.solution.bytes > 0;
    bool has_flops = roofline.solution.flops > 0;

    if (roofline.card.bytes <= 0 || roofline.card.flops <= 0 || (!has_bytes && !has_flops))
        return NULL;

    cJSON *view = cJSON_CreateObject();
    cJSON_AddBoolToObject(view, "modelled", result->device.kind == DEVICE_CPU);
    json_add_string(view, "unit", has_flops ? "GFLOP/s" : "GB/s");
    if (roofline.size_count > 1)
        json_add_number(view, "size_count", (double)roofline.size_count);

    if (has_bytes && has_flops) {
        add_plot(view, &roofline);
        add_marks(view, roofline.solution.flops, roofline.par_speedup, roof_of(&roofline));
    } else if (has_flops) {
        json_add_string(view, "missing", "bytes");
        add_marks(view, roofline.solution.flops, roofline.par_speedup, roofline.card.flops);
    } else {
        json_add_string(view, "missing", "flops");
        add_marks(view, roofline.solution.bytes, roofline.par_speedup, roofline.card.bytes);
    }
    return view;
}
