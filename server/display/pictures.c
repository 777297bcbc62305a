#include "server/display/pictures.h"

#include "base/memory.h"
#include "base/text.h"
#include "server/display/display.h"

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

/* Two bars on one scale: the solution's time, with its spread if it has one, and the limit. */
static void add_gauge(cJSON *gauges, const cJSON *size, bool modelled)
{
    double time = json_number(size, modelled ? "cycles" : "median_us", 0);
    double limit = json_number(size, modelled ? "limit_cycles" : "limit_us", 0);
    double low = json_number(size, "p20_us", time);
    double high = json_number(size, "p80_us", time);
    double longest = fmax(fmax(time, high), limit);

    if (longest <= 0)
        return;

    cJSON *gauge = json_append_object(gauges);
    display_add(gauge, "sizes", display_sizes(json_member(size, "sizes")));
    display_add(gauge, "time", display_figure(time, modelled));
    add_percentage(gauge, "time_width", time, longest);
    add_percentage(gauge, "spread_start", low, longest);
    add_percentage(gauge, "spread_width", high - low, longest);
    cJSON_AddBoolToObject(gauge, "modelled", modelled);
    if (limit <= 0)
        return;

    display_add(gauge, "limit", display_figure(limit, modelled));
    add_percentage(gauge, "limit_width", limit, longest);
    display_add(gauge, "distance", xformat("%.*f", time / limit < 10 ? 2 : 0, time / limit));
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
        add_gauge(gauges, item, false);
    cJSON_ArrayForEach (item, json_member(result, "modelled"))
        add_gauge(gauges, item, true);
}
