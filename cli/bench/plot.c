#include "cli/bench/plot.h"

#include "base/memory.h"
#include "cli/bench/chart.h"
#include "cli/bench/name.h"
#include "cli/bench/scale.h"
#include "server/display/display.h"
#include "server/display/speed.h"
#include "server/http/template.h"

#define HEADING_HEIGHT 52
#define LEGEND_LINE 20
#define NAME_WIDTH 64

extern const struct embedded_file cli_files[];

struct plot {
    const struct summary *summary;
    enum quantity rate; /* of the chart beside that of the time; QUANTITY_TIME if there is none */
    cJSON *charts;
    bool has_limit;
    int height; /* so far */
};

static bool is_on_axis(const struct summary *summary, const char *name)
{
    for (size_t i = 0; i < summary->axis_count; i++) {
        if (string_equal(summary->axis[i], name))
            return true;
    }
    return false;
}

/* The scalars that are not on the axis, in words. Sizes that agree in them share their charts. */
static char *group_of(const struct summary *summary, size_t size)
{
    const struct sizes *all = &summary->sizes[size].sizes;
    struct sizes others = {0};

    for (size_t i = 0; i < all->count && summary->axis_count > 0; i++) {
        if (!is_on_axis(summary, all->items[i].name))
            sizes_add(&others, all->items[i].name, all->items[i].value);
    }
    return display_sizes(&others);
}

/* With no axis, the problem's ranked sizes simply stand in a row. */
static struct station station_of(const struct summary *summary, size_t size)
{
    const struct sizes *scalars = &summary->sizes[size].sizes;

    if (summary->axis_count == 0)
        return (struct station){size, (double)size, display_sizes(scalars)};

    double x = sizes_find(scalars, summary->axis[0])->value;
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

    if (chart->quantity == QUANTITY_TIME)
        return emulated ? "Modelled time, µs" : "Time, µs";
    if (chart->quantity == QUANTITY_BYTE_RATE)
        return emulated ? "Modelled GB/s" : "GB/s";
    return emulated ? "Modelled GFLOP/s" : "GFLOP/s";
}

static void add_chart(struct plot *plot, const struct chart *chart, const char *group)
{
    cJSON *view = json_append_object(plot->charts);

    display_add(view, "axis", string_join(plot->summary->axis, plot->summary->axis_count, " = "));
    json_add_number(view, "id", cJSON_GetArraySize(plot->charts));
    json_add_number(view, "x", chart->quantity == QUANTITY_TIME ? 0 : CHART_WIDTH);
    json_add_number(view, "y", plot->height);
    json_add_string(view, "quantity", quantity_of(chart));
    json_add_string(view, "group", group);
    plot->has_limit |= chart_draw(chart, view);
}

/* The charts of the size `first` and of the later ones in its group, which are marked as drawn. */
static void add_group(struct plot *plot, size_t first, bool *drawn)
{
    const struct summary *summary = plot->summary;
    AUTO_FREE struct station *stations = xcalloc(summary->size_count, sizeof *stations);
    AUTO_FREE char *group = group_of(summary, first);
    struct chart chart = {summary, stations};

    for (size_t size = first; size < summary->size_count; size++) {
        AUTO_FREE char *other = group_of(summary, size);

        if (string_equal(other, group)) {
            stations[chart.count++] = station_of(summary, size);
            drawn[size] = true;
        }
    }
    qsort(stations, chart.count, sizeof *stations, leftmost_first);
    chart.logarithmic = stations[0].x > 0;

    add_chart(plot, &chart, group);
    chart.quantity = plot->rate;
    if (chart.quantity != QUANTITY_TIME)
        add_chart(plot, &chart, group);

    plot->height += CHART_HEIGHT;
    for (size_t i = 0; i < chart.count; i++)
        free(stations[i].label);
}

/* That of the work which bounds the largest size; QUANTITY_TIME if the problem gives no work. */
static enum quantity choose_rate(const struct summary *summary)
{
    const struct bench_size *largest = &summary->sizes[summary->size_count - 1];
    enum bound bound = BOUND_UNKNOWN;
    size_t furthest = 0;

    for (size_t i = 0; i < summary->solution_count; i++) {
        for (; furthest < summary->solutions[i].row_count; furthest++)
            bound = summary->solutions[i].rows[furthest].throughput->bound;
    }

    if (largest->bytes > 0 && bound != BOUND_COMPUTE)
        return QUANTITY_BYTE_RATE;
    return largest->flops > 0 ? QUANTITY_FLOP_RATE : QUANTITY_TIME;
}

static void add_legend(struct plot *plot, cJSON *view)
{
    cJSON *legend = cJSON_AddArrayToObject(view, "legend");
    bool has_doubts = false;

    for (size_t i = 0; i < plot->summary->solution_count; i++) {
        const struct solution *solution = &plot->summary->solutions[i];
        cJSON *entry = json_append_object(legend);

        chart_add_style(entry, i);
        json_add_number(entry, "y", plot->height);
        display_add(entry, "name", name_shorten(solution->name, NAME_WIDTH));
        if (solution->result->verdict != VERDICT_ACCEPTED)
            display_add(entry, "failure", display_headline(solution->result));
        plot->height += LEGEND_LINE;

        for (size_t size = 0; size < solution->row_count; size++)
            has_doubts |= row_doubts(&solution->rows[size])[0] != '\0';
    }

    cJSON_AddBoolToObject(view, "has_doubts", has_doubts);
    cJSON_AddBoolToObject(view, "has_limit", plot->has_limit);
    json_add_number(view, "limit_y", plot->height);
    plot->height += plot->has_limit ? 2 * LEGEND_LINE : LEGEND_LINE;
}

bool plot_render(const struct summary *summary, struct text *out, struct error *err)
{
    AUTO_JSON cJSON *view = cJSON_CreateObject();
    AUTO_FREE bool *drawn = xcalloc(summary->size_count, sizeof *drawn);
    struct plot plot = {summary, choose_rate(summary), cJSON_AddArrayToObject(view, "charts"),
                        .height = HEADING_HEIGHT};

    json_add_string(view, "problem", summary->problem);
    display_add(view, "device", summary_describe_device(summary));
    if (summary_estimate(summary))
        display_add(view, "caveat", speed_caveat(summary_estimate(summary)));
    cJSON_AddBoolToObject(view, "emulated", summary_is_emulated(summary));

    for (size_t size = 0; size < summary->size_count; size++) {
        if (!drawn[size])
            add_group(&plot, size, drawn);
    }
    add_legend(&plot, view);

    /* One chart alone is too narrow for the headings. */
    json_add_number(view, "width", (plot.rate == QUANTITY_TIME ? 1.8 : 2) * CHART_WIDTH);
    json_add_number(view, "height", plot.height);
    return template_render(cli_files, "bench/plot.svg", view, out, err);
}
