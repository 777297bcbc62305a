#include "server/standings/distribution.h"

#include "server/standings/axis.h"
#include "server/standings/views.h"

#include <math.h>

#define FEWEST_ENTRIES 3
#define FEWEST_BARS 12
#define MOST_BARS 40
#define BEYOND_ANY_SCORE 1e30

#define TALLEST_PERCENT 96
#define SHORTEST_PERCENT 2 /* so that one user among thousands can be seen */

/* The last range is open, and so takes the stragglers that the axis leaves out. */
static cJSON *make_ranges(const struct axis *axis, int count)
{
    cJSON *ranges = cJSON_CreateArray();

    for (int i = 0; i < count; i++) {
        cJSON *range = json_append_object(ranges);

        json_add_number(range, "from", i == 0 ? 0 : axis_score_at(axis, 100.0 * i / count));
        json_add_number(range, "to",
                        i + 1 == count ? BEYOND_ANY_SCORE
                                       : axis_score_at(axis, 100.0 * (i + 1) / count));
    }
    return ranges;
}

static void add_bars(cJSON *chart, const struct axis *axis, const cJSON *counts, double own)
{
    cJSON *bars = cJSON_AddArrayToObject(chart, "bars");
    int total = cJSON_GetArraySize(counts);
    double width = 100.0 / total;
    int own_index = own < 0 ? -1 : (int)fmin(axis_position(axis, own) / width, total - 1);
    double tallest = 1;
    const cJSON *row;

    cJSON_ArrayForEach (row, counts)
        tallest = fmax(tallest, json_number(row, "count", 0));
    view_add_count(chart, "tallest", tallest);

    for (int i = 0; i < total; i++) {
        double count = json_number(cJSON_GetArrayItem(counts, i), "count", 0);
        double height = fmax(TALLEST_PERCENT * count / tallest, SHORTEST_PERCENT);

        if (count == 0)
            continue;

        cJSON *bar = json_append_object(bars);
        axis_add_percent(bar, "x", i * width);
        axis_add_percent(bar, "y", 100 - height);
        axis_add_percent(bar, "width", width);
        axis_add_percent(bar, "height", height);
        view_add_count(bar, "count", count);
        view_add_figure(bar, "from", axis_score_at(axis, i * width), axis->emulated);
        view_add_figure(bar, "to", axis_score_at(axis, (i + 1) * width), axis->emulated);
        cJSON_AddBoolToObject(bar, "last", i + 1 == total);
        cJSON_AddBoolToObject(bar, "own", i == own_index);
    }
}

static void add_mark(cJSON *chart, const char *key, const struct axis *axis, double score)
{
    if (score >= 0)
        axis_add_percent(cJSON_AddObjectToObject(chart, key), "at", axis_position(axis, score));
}

bool distribution_add(cJSON *view, struct store *store, const cJSON *board,
                      const struct board_spread *spread, struct error *err)
{
    struct board_slice slice = {json_string(board, "problem", ""), json_string(board, "device", ""),
                                json_string(board, "model", ""), json_string(board, "version", "")};
    double total = json_number(board, "total", 0);
    double par = json_number(json_member(board, "par"), "value", -1);
    double own = json_number(json_member(json_member(board, "own"), "score"), "value", -1);

    if (total < FEWEST_ENTRIES)
        return true;

    struct axis axis = axis_around(par < 0 ? spread->fastest : fmin(spread->fastest, par),
                                   fmax(spread->tail, fmax(par, own)),
                                   string_equal(slice.device, EMULATOR_DEVICE_NAME));
    int bar_count = (int)fmin(fmax(2.5 * sqrt(total), FEWEST_BARS), MOST_BARS);
    AUTO_JSON cJSON *ranges = make_ranges(&axis, bar_count);
    AUTO_JSON cJSON *counts = NULL;

    if (!leaderboard_count_ranges(store, &slice, ranges, &counts, err))
        return false;

    cJSON *chart = cJSON_AddObjectToObject(view, "distribution");
    add_bars(chart, &axis, counts, own);
    cJSON_AddItemToObject(chart, "ticks", axis_ticks(&axis));
    add_mark(chart, "par_mark", &axis, par);
    add_mark(chart, "own_mark", &axis, own);
    return true;
}
