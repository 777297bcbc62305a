#include "server/display/pictures.h"

#include "base/memory.h"
#include "base/text.h"
#include "server/display/display.h"
#include "server/display/labels.h"

#include <math.h>
#include <string.h>

static double item_of(const cJSON *map, const char *key, int axis)
{
    return cJSON_GetNumberValue(cJSON_GetArrayItem(json_member(map, key), axis));
}

/* One rectangle for each run of cells that are wrong in the same way. */
static void add_runs(cJSON *runs, const char *marks, int row)
{
    for (size_t start = 0, length; marks[start]; start += length) {
        length = strspn(marks + start, (char[]){marks[start], '\0'});
        if (marks[start] == '.')
            continue;

        cJSON *run = json_append_object(runs);
        json_add_number(run, "x", (double)start);
        json_add_number(run, "y", row);
        json_add_number(run, "length", (double)length);
        json_add_string(run, "kind", strchr("uU", marks[start]) ? "unwritten" : "wrong");
        cJSON_AddBoolToObject(run, "partly", strchr("ux", marks[start]) != NULL);
    }
}

static void add_map(cJSON *failure, const cJSON *map)
{
    cJSON *view = cJSON_AddObjectToObject(failure, "map");
    cJSON *runs = cJSON_AddArrayToObject(view, "runs");
    const cJSON *row;
    size_t width = 0;
    int height = 0;

    cJSON_ArrayForEach (row, json_member(map, "rows")) {
        width = strlen(row->valuestring);
        add_runs(runs, row->valuestring, height++);
    }

    json_add_number(view, "width", (double)width);
    json_add_number(view, "height", height);
    display_add(view, "shape",
                xformat("%.0f × %.0f", item_of(map, "shape", 0), item_of(map, "shape", 1)));
    if (item_of(map, "cell", 0) * item_of(map, "cell", 1) > 1)
        display_add(view, "cell",
                    xformat("%.0f × %.0f", item_of(map, "cell", 0), item_of(map, "cell", 1)));
}

static void add_percentage(cJSON *gauge, const char *key, double part, double whole)
{
    json_add_number(gauge, key, round(1000 * part / whole) / 10);
}

/* Two bars on one scale: the solution's time, with its spread or its error, and the limit. */
struct gauge {
    const cJSON *sizes;
    double time;
    double low;
    double high;
    double limit;
    bool modelled;
    char *(*describe)(double time);
};

static char *describe_measured(double time)
{
    return display_figure(time, false);
}

static char *describe_cycles(double cycles)
{
    return display_figure(cycles, true);
}

static char *describe_estimated(double time)
{
    return xformat("%s, modelled", rough_duration_label(time).text);
}

static struct gauge gauge_of_timing(const cJSON *timing)
{
    double time = json_number(timing, "median_us", 0);

    return (struct gauge){
        .sizes = json_member(timing, "sizes"),
        .time = time,
        .low = json_number(timing, "p20_us", time),
        .high = json_number(timing, "p80_us", time),
        .limit = json_number(timing, "limit_us", 0),
        .describe = describe_measured,
    };
}

/* A result of the first timing model has cycles, but no estimate. */
static struct gauge gauge_of_modelled(const cJSON *size)
{
    const cJSON *estimate = json_member(size, "estimate");
    bool has_estimate = cJSON_IsObject(estimate);
    double time = has_estimate ? json_number(estimate, "us", 0) : json_number(size, "cycles", 0);
    double error = fmin(json_number(estimate, "median_error", 0), 1);

    return (struct gauge){
        .sizes = json_member(has_estimate ? estimate : size, "sizes"),
        .time = time,
        .low = time * (1 - error),
        .high = time * (1 + error),
        .limit = has_estimate ? json_number(estimate, "limit_us", 0)
                              : json_number(size, "limit_cycles", 0),
        .modelled = true,
        .describe = has_estimate ? describe_estimated : describe_cycles,
    };
}

static void add_gauge(cJSON *gauges, struct gauge gauge)
{
    double longest = fmax(fmax(gauge.time, gauge.high), gauge.limit);

    if (longest <= 0)
        return;

    cJSON *view = json_append_object(gauges);
    display_add(view, "sizes", display_sizes(gauge.sizes));
    display_add(view, "time", gauge.describe(gauge.time));
    add_percentage(view, "time_width", gauge.time, longest);
    add_percentage(view, "spread_start", gauge.low, longest);
    add_percentage(view, "spread_width", gauge.high - gauge.low, longest);
    cJSON_AddBoolToObject(view, "modelled", gauge.modelled);
    if (gauge.limit <= 0)
        return;

    double distance = gauge.time / gauge.limit;
    display_add(view, "limit", gauge.describe(gauge.limit));
    add_percentage(view, "limit_width", gauge.limit, longest);
    display_add(view, "distance", xformat("%.*f", distance < 10 ? 2 : 0, distance));
}

void pictures_add(cJSON *report, const cJSON *result)
{
    cJSON *gauges = cJSON_AddArrayToObject(report, "gauges");
    const cJSON *item;

    cJSON_ArrayForEach (item, json_member(result, "cases")) {
        const cJSON *map = json_member(json_member(item, "mismatch"), "map");

        if (map)
            add_map(cJSON_GetObjectItemCaseSensitive(report, "failure"), map);
    }
    cJSON_ArrayForEach (item, json_member(result, "timings"))
        add_gauge(gauges, gauge_of_timing(item));
    cJSON_ArrayForEach (item, json_member(result, "modelled"))
        add_gauge(gauges, gauge_of_modelled(item));
}
