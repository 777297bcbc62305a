#include "cli/bench/chart.h"

#include "base/memory.h"
#include "cli/bench/name.h"
#include "cli/bench/scale.h"
#include "server/display/display.h"

#include <math.h>

#define LEFT 68
#define RIGHT (CHART_WIDTH - 24)
#define TOP 36
#define BOTTOM (CHART_HEIGHT - 56)
#define INSET 16
#define CHARACTER_WIDTH 7.0

/* A chart of one size sets its solutions side by side, this far apart at most. */
#define SPREAD 28.0

struct canvas {
    const struct chart *chart;
    struct scale x;
    struct scale y;
};

void chart_add_style(cJSON *view, size_t solution)
{
    /* Told apart with the common kinds of colour blindness too. */
    static const char *const colours[] = {"#0072b2", "#d55e00", "#009e73", "#cc79a7",
                                          "#e69f00", "#56b4e9", "#332288", "#882255"};
    static const char *const dashes[] = {"none", "8 3", "2 3", "8 3 2 3"};

    json_add_string(view, "colour", colours[solution % COUNT_OF(colours)]);
    json_add_string(view, "dashes", dashes[solution / COUNT_OF(colours) % COUNT_OF(dashes)]);
}

/* What the vertical axis shows for a time at a station; 0 if nothing. */
static double value_of(const struct chart *chart, size_t station, double time)
{
    const struct bench_size *size = &chart->summary->sizes[chart->stations[station].size];

    if (chart->quantity == QUANTITY_TIME || time <= 0)
        return time;
    return (chart->quantity == QUANTITY_BYTE_RATE ? size->bytes : size->flops) / time / 1e3;
}

static const struct bench_row *row_at(const struct chart *chart, size_t solution, size_t station)
{
    return solution_row(&chart->summary->solutions[solution], chart->stations[station].size);
}

/* The ends of a row's band. An estimate has none. */
static double p20_of(const struct bench_row *row)
{
    return row->timing && row->timing->p20_us > 0 ? row->timing->p20_us : row->us;
}

static double p80_of(const struct bench_row *row)
{
    return row->timing && row->timing->p80_us > 0 ? row->timing->p80_us : row->us;
}

static double limit_at(const struct chart *chart, size_t station)
{
    for (size_t i = 0; i < chart->summary->solution_count; i++) {
        const struct bench_row *row = row_at(chart, i, station);

        if (row && row->throughput->limit_us > 0)
            return value_of(chart, station, row->throughput->limit_us);
    }
    return 0;
}

static void include_value(struct scale *scale, double value)
{
    if (value > 0) {
        scale->lowest = fmin(scale->lowest, value);
        scale->highest = fmax(scale->highest, value);
    }
}

/* At small sizes the limit is far below any launch's time, and would squeeze the lines together.
 * So the axis follows it for one decade, and further only to keep its highest point in sight. */
static void fit_values(struct canvas *canvas)
{
    const struct chart *chart = canvas->chart;
    struct scale limits = {.lowest = INFINITY};
    struct scale *y = &canvas->y;

    for (size_t i = 0; i < chart->count; i++) {
        include_value(&limits, limit_at(chart, i));
        for (size_t solution = 0; solution < chart->summary->solution_count; solution++) {
            const struct bench_row *row = row_at(chart, solution, i);

            if (row) {
                include_value(y, value_of(chart, i, p20_of(row)));
                include_value(y, value_of(chart, i, p80_of(row)));
            }
        }
    }

    /* On a linear axis, rates far below the limit would all lie on the floor. */
    y->logarithmic |= y->highest > 0 && y->highest < limits.highest / 10;

    if (limits.highest > 0) {
        include_value(y, fmin(fmax(limits.lowest, y->lowest / 10), limits.highest));
        include_value(y, limits.highest);
    }
    if (y->highest == 0)
        include_value(y, 1);
}

static void add_y_ticks(struct canvas *canvas, cJSON *view)
{
    cJSON *ticks = cJSON_AddArrayToObject(view, "y_ticks");
    double values[TICK_LIMIT];
    size_t count = scale_round(&canvas->y, values);

    for (size_t i = 0; i < count; i++) {
        cJSON *tick = json_append_object(ticks);

        json_add_number(tick, "y", scale_place(&canvas->y, values[i]));
        json_add_string(tick, "label", tick_label(values[i]).text);
    }
}

/* Every size has a tick, and from the right as many as have room get a label. */
static void add_x_ticks(const struct canvas *canvas, cJSON *view)
{
    cJSON *ticks = cJSON_AddArrayToObject(view, "x_ticks");
    double taken_from = INFINITY;
    double width = 0;

    for (size_t i = 0; i < canvas->chart->count; i++)
        width = fmax(width, CHARACTER_WIDTH * (name_width(canvas->chart->stations[i].label) + 1));

    for (size_t i = canvas->chart->count; i-- > 0;) {
        const struct station *station = &canvas->chart->stations[i];
        double x = scale_place(&canvas->x, station->x);
        double centre = fmax(fmin(x, CHART_WIDTH - width / 2), width / 2);
        cJSON *tick = json_append_object(ticks);

        json_add_number(tick, "x", x);
        if (centre + width <= taken_from) {
            json_add_string(tick, "label", station->label);
            json_add_number(tick, "centre", centre);
            taken_from = centre;
        }
    }
}

static bool add_limit(const struct canvas *canvas, cJSON *view)
{
    cJSON *points = cJSON_AddArrayToObject(view, "limit");
    size_t count = 0;
    double y = 0;

    for (size_t i = 0; i < canvas->chart->count; i++) {
        double limit = limit_at(canvas->chart, i);
        if (limit <= 0)
            continue;

        y = scale_place(&canvas->y, limit);
        count++;

        cJSON *point = json_append_object(points);
        json_add_number(point, "x", scale_place(&canvas->x, canvas->chart->stations[i].x));
        json_add_number(point, "y", y);
    }

    /* One point makes no line. */
    if (count == 1)
        json_add_number(view, "level", y);
    return count > 0;
}

static char *describe_point(const struct bench_row *row, double value)
{
    AUTO_FREE char *sizes = display_sizes(row->sizes);
    const char *doubts = row_doubts(row);

    return xformat("%s: %s%s%s", sizes, figure_label(value).text, doubts[0] ? ", " : "", doubts);
}

static void add_line(const struct canvas *canvas, size_t index, cJSON *line)
{
    const struct chart *chart = canvas->chart;
    double total = (double)chart->summary->solution_count;
    double gap = chart->count == 1 ? fmin(SPREAD, (RIGHT - LEFT) / (total + 1)) : 0;
    cJSON *points = cJSON_AddArrayToObject(line, "points");
    cJSON *backwards = cJSON_AddArrayToObject(line, "backwards");

    chart_add_style(line, index);
    json_add_string(line, "name", chart->summary->solutions[index].name);

    for (size_t i = 0; i < chart->count; i++) {
        const struct bench_row *row = row_at(chart, index, i);
        double value = row ? value_of(chart, i, row->us) : 0;
        if (!row || value <= 0)
            continue;

        cJSON *point = json_append_object(points);
        json_add_number(point, "x",
                        scale_place(&canvas->x, chart->stations[i].x) +
                            round(gap * ((double)index - (total - 1) / 2)));
        json_add_number(point, "y", scale_place(&canvas->y, value));
        json_add_number(point, "p20", scale_place(&canvas->y, value_of(chart, i, p20_of(row))));
        json_add_number(point, "p80", scale_place(&canvas->y, value_of(chart, i, p80_of(row))));
        json_add_string(point, "doubts", row_doubts(row));
        display_add(point, "description", describe_point(row, value));
        cJSON_InsertItemInArray(backwards, 0, cJSON_Duplicate(point, true));
    }
}

bool chart_draw(const struct chart *chart, cJSON *view)
{
    struct canvas canvas = {
        .chart = chart,
        .x = {chart->logarithmic, chart->stations[0].x, chart->stations[chart->count - 1].x,
              LEFT + INSET, RIGHT - INSET},
        .y = {chart->quantity == QUANTITY_TIME, INFINITY, 0, BOTTOM, TOP},
    };

    json_add_number(view, "left", LEFT);
    json_add_number(view, "right", RIGHT);
    json_add_number(view, "top", TOP);
    json_add_number(view, "bottom", BOTTOM);
    json_add_number(view, "middle", (LEFT + RIGHT) / 2.0);

    fit_values(&canvas);
    add_y_ticks(&canvas, view);
    add_x_ticks(&canvas, view);

    cJSON *lines = cJSON_AddArrayToObject(view, "lines");
    for (size_t i = 0; i < chart->summary->solution_count; i++)
        add_line(&canvas, i, json_append_object(lines));
    return add_limit(&canvas, view);
}
