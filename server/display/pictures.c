#include "server/display/pictures.h"

#include "base/memory.h"
#include "base/text.h"
#include "server/display/display.h"
#include "server/display/labels.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

/* One rectangle for each run of cells that are wrong in the same way. */
static void add_runs(cJSON *runs, const char *marks, size_t row)
{
    for (size_t start = 0, length; marks[start]; start += length) {
        length = strspn(marks + start, (char[]){marks[start], '\0'});
        if (marks[start] == '.')
            continue;

        cJSON *run = json_append_object(runs);
        json_add_number(run, "x", (double)start);
        json_add_number(run, "y", (double)row);
        json_add_number(run, "length", (double)length);
        json_add_string(run, "kind", strchr("uU", marks[start]) ? "unwritten" : "wrong");
        cJSON_AddBoolToObject(run, "partly", strchr("ux", marks[start]) != NULL);
    }
}

cJSON *picture_of_map(const struct wrong_map *map)
{
    cJSON *view = cJSON_CreateObject();
    cJSON *runs = cJSON_AddArrayToObject(view, "runs");

    for (size_t row = 0; row < map->row_count; row++)
        add_runs(runs, map->rows[row], row);

    json_add_number(view, "width", map->row_count > 0 ? (double)strlen(map->rows[0]) : 0);
    json_add_number(view, "height", (double)map->row_count);
    display_add(view, "shape", xformat("%" PRIu64 " × %" PRIu64, map->shape[0], map->shape[1]));
    if (map->cell[0] * map->cell[1] > 1)
        display_add(view, "cell", xformat("%" PRIu64 " × %" PRIu64, map->cell[0], map->cell[1]));
    return view;
}

static void add_percentage(cJSON *gauge, const char *key, double part, double whole)
{
    json_add_number(gauge, key, round(1000 * part / whole) / 10);
}

/* Two bars on one scale: the solution's time, with its spread or its error, and the limit. */
struct gauge {
    const struct sizes *sizes;
    double time;
    double low;
    double high;
    double limit;
    bool modelled;
    bool is_estimate; /* in microseconds; a modelled gauge is otherwise in cycles */
};

static char *describe(const struct gauge *gauge, double time)
{
    return gauge->is_estimate ? xformat("%s, modelled", rough_duration_label(time).text)
                              : display_figure(time, gauge->modelled);
}

static struct gauge gauge_of_timing(const struct result_timing *timing)
{
    return (struct gauge){
        .sizes = &timing->sizes,
        .time = timing->median_us,
        .low = timing->p20_us,
        .high = timing->p80_us,
        .limit = timing->throughput.limit_us,
    };
}

/* A result of the first timing model has cycles, but no estimate. */
static struct gauge gauge_of_modelled(const struct modelled_size *size)
{
    const struct estimate *estimate = size->estimate;
    double time = estimate ? estimate->us : size->cycles;
    double error = estimate ? fmin(estimate->median_error, 1) : 0;

    return (struct gauge){
        .sizes = estimate ? &estimate->sizes : &size->sizes,
        .time = time,
        .low = time * (1 - error),
        .high = time * (1 + error),
        .limit = estimate ? estimate->throughput.limit_us : size->limit_cycles,
        .modelled = true,
        .is_estimate = estimate != NULL,
    };
}

static void add_gauge(cJSON *gauges, struct gauge gauge)
{
    double longest = fmax(fmax(gauge.time, gauge.high), gauge.limit);

    if (longest <= 0)
        return;

    cJSON *view = json_append_object(gauges);
    display_add(view, "sizes", display_sizes(gauge.sizes));
    display_add(view, "time", describe(&gauge, gauge.time));
    add_percentage(view, "time_width", gauge.time, longest);
    add_percentage(view, "spread_start", gauge.low, longest);
    add_percentage(view, "spread_width", gauge.high - gauge.low, longest);
    cJSON_AddBoolToObject(view, "modelled", gauge.modelled);
    if (gauge.limit <= 0)
        return;

    double distance = gauge.time / gauge.limit;
    display_add(view, "limit", describe(&gauge, gauge.limit));
    add_percentage(view, "limit_width", gauge.limit, longest);
    display_add(view, "distance", xformat("%.*f", distance < 10 ? 2 : 0, distance));
}

cJSON *picture_of_gauges(const struct result *result)
{
    cJSON *gauges = cJSON_CreateArray();

    for (size_t i = 0; i < result->timing_count; i++)
        add_gauge(gauges, gauge_of_timing(&result->timings[i]));
    for (size_t i = 0; i < result->modelled_count; i++)
        add_gauge(gauges, gauge_of_modelled(&result->modelled[i]));
    return gauges;
}
