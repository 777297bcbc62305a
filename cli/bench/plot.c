#include "cli/bench/plot.h"

#include "base/memory.h"
#include "cli/bench/chart.h"
#include "cli/bench/name.h"
#include "cli/bench/scale.h"
#include "cli/bench/summary.h"
#include "runner/core/verdict.h"
#include "server/display/display.h"
#include "server/display/speed.h"
#include "server/http/template.h"

#define HEADING_HEIGHT 52
#define LEGEND_LINE 20
#define NAME_WIDTH 64

extern const struct embedded_file cli_files[];

struct plot {
    const cJSON *summary;
    const cJSON *sizes;
    const cJSON *axis;
    const char *work; /* of the chart of the rate; NULL if there is none */
    cJSON *view;
    int height; /* so far */
};

static const cJSON *scalars_at(const struct plot *plot, int size)
{
    return json_member(cJSON_GetArrayItem(plot->sizes, size), "sizes");
}

/* The scalars that are not on the axis, in words. Sizes that agree in them share their charts. */
static char *group_of(const struct plot *plot, int size)
{
    AUTO_JSON cJSON *others =
        plot->axis->child ? cJSON_Duplicate(scalars_at(plot, size), true) : NULL;
    const cJSON *name;

    cJSON_ArrayForEach (name, plot->axis)
        cJSON_DeleteItemFromObjectCaseSensitive(others, name->valuestring);
    return display_sizes(others);
}

/* With no axis, the problem's ranked sizes simply stand in a row. */
static struct station station_of(const struct plot *plot, int size)
{
    if (!plot->axis->child)
        return (struct station){size, size, display_sizes(scalars_at(plot, size))};

    double x = json_number(scalars_at(plot, size), plot->axis->child->valuestring, 0);
    return (struct station){size, x, xstrdup(tick_label(x).text)};
}

static int leftmost_first(const void *left, const void *right)
{
    const struct station *first = left;
    const struct station *second = right;

    return (first->x > second->x) - (first->x < second->x);
}

static const char *quantity_of(const struct chart *chart)
{
    bool emulated = summary_is_emulated(chart->summary);

    if (!chart->work)
        return emulated ? "Modelled time, µs" : "Time, µs";
    if (string_equal(chart->work, "bytes"))
        return emulated ? "Modelled GB/s" : "GB/s";
    return emulated ? "Modelled GFLOP/s" : "GFLOP/s";
}

static void add_chart(struct plot *plot, const struct chart *chart, const char *group)
{
    cJSON *charts = cJSON_GetObjectItemCaseSensitive(plot->view, "charts");
    cJSON *view = json_append_object(charts);
    struct text axis = {0};
    const cJSON *name;

    cJSON_ArrayForEach (name, plot->axis)
        text_format(&axis, "%s%s", axis.length ? " = " : "", name->valuestring);
    display_add(view, "axis", text_take(&axis));

    json_add_number(view, "id", cJSON_GetArraySize(charts));
    json_add_number(view, "x", chart->work ? CHART_WIDTH : 0);
    json_add_number(view, "y", plot->height);
    json_add_string(view, "quantity", quantity_of(chart));
    json_add_string(view, "group", group);
    chart_draw(chart, view);

    if (json_member(view, "limit")->child && !json_member(plot->view, "has_limit"))
        cJSON_AddTrueToObject(plot->view, "has_limit");
}

/* The charts of the size `first` and of the later ones in its group, which are marked as drawn. */
static void add_group(struct plot *plot, int first, bool *drawn)
{
    int total = cJSON_GetArraySize(plot->sizes);
    AUTO_FREE struct station *stations = xcalloc((size_t)total, sizeof *stations);
    AUTO_FREE char *group = group_of(plot, first);
    struct chart chart = {plot->summary, stations};

    for (int size = first; size < total; size++) {
        AUTO_FREE char *other = group_of(plot, size);

        if (string_equal(other, group)) {
            stations[chart.count++] = station_of(plot, size);
            drawn[size] = true;
        }
    }
    qsort(stations, chart.count, sizeof *stations, leftmost_first);
    chart.logarithmic = stations[0].x > 0;

    add_chart(plot, &chart, group);
    chart.work = plot->work;
    if (chart.work)
        add_chart(plot, &chart, group);

    plot->height += CHART_HEIGHT;
    for (size_t i = 0; i < chart.count; i++)
        free(stations[i].label);
}

/* The work that bounds the largest size: "bytes", "flops", or NULL if the problem gives neither. */
static const char *choose_work(const cJSON *summary, const cJSON *sizes)
{
    const cJSON *largest = cJSON_GetArrayItem(sizes, cJSON_GetArraySize(sizes) - 1);
    const char *bound = "";
    const cJSON *solution;
    int furthest = 0;

    cJSON_ArrayForEach (solution, json_member(summary, "solutions")) {
        for (; summary_row(solution, furthest); furthest++)
            bound = json_string(summary_row(solution, furthest), "bound", "");
    }

    if (json_number(largest, "bytes", 0) > 0 && !string_equal(bound, "compute"))
        return "bytes";
    return json_number(largest, "flops", 0) > 0 ? "flops" : NULL;
}

static void add_legend(struct plot *plot)
{
    cJSON *legend = cJSON_AddArrayToObject(plot->view, "legend");
    const cJSON *solution;
    bool has_doubts = false;
    int index = 0;

    cJSON_ArrayForEach (solution, json_member(plot->summary, "solutions")) {
        const char *verdict = json_string(solution, "verdict", "");
        cJSON *entry = json_append_object(legend);
        const cJSON *row;

        chart_add_style(entry, index++);
        json_add_number(entry, "y", plot->height);
        display_add(entry, "name", name_shorten(json_string(solution, "name", ""), NAME_WIDTH));
        if (!string_equal(verdict, verdict_name(VERDICT_ACCEPTED)))
            json_add_string(entry, "failure", verdict_title(verdict));
        plot->height += LEGEND_LINE;

        cJSON_ArrayForEach (row, json_member(solution, "rows"))
            has_doubts |= row_doubts(row)[0] != '\0';
    }

    cJSON_AddBoolToObject(plot->view, "has_doubts", has_doubts);
    json_add_number(plot->view, "limit_y", plot->height);
    plot->height += json_member(plot->view, "has_limit") ? 2 * LEGEND_LINE : LEGEND_LINE;
}

bool plot_render(const cJSON *summary, struct text *out, struct error *err)
{
    AUTO_JSON cJSON *view = cJSON_CreateObject();
    const cJSON *sizes = json_member(summary, "sizes");
    struct plot plot = {
        summary, sizes,          json_member(summary, "axis"), choose_work(summary, sizes),
        view,    HEADING_HEIGHT,
    };
    AUTO_FREE bool *drawn = xcalloc((size_t)cJSON_GetArraySize(sizes), sizeof *drawn);

    json_add_string(view, "problem", json_string(summary, "problem", ""));
    display_add(view, "device", summary_device(summary));
    if (summary_estimate(summary))
        display_add(view, "caveat", speed_caveat(summary_estimate(summary)));
    cJSON_AddBoolToObject(view, "emulated", summary_is_emulated(summary));

    cJSON_AddArrayToObject(view, "charts");
    for (int size = 0; size < cJSON_GetArraySize(sizes); size++) {
        if (!drawn[size])
            add_group(&plot, size, drawn);
    }
    add_legend(&plot);

    /* One chart alone is too narrow for the headings. */
    json_add_number(view, "width", (plot.work ? 2 : 1.8) * CHART_WIDTH);
    json_add_number(view, "height", plot.height);
    return template_render(cli_files, "bench/plot.svg", view, out, err);
}
