#include "server/standings/progress_chart.h"

#include "runner/core/verdict.h"
#include "server/standings/axis.h"
#include "server/standings/standings_views.h"

#include <math.h>

/* Slower is higher up, so progress is a descent. */
static double height_of(const struct axis *axis, double score)
{
    return 100 - axis_position(axis, score);
}

static void add_step(cJSON *steps, double x1, double y1, double x2, double y2)
{
    cJSON *step = json_append_object(steps);

    axis_add_percent(step, "x1", x1);
    axis_add_percent(step, "y1", y1);
    axis_add_percent(step, "x2", x2);
    axis_add_percent(step, "y2", y2);
}

static double place_of(size_t index, const struct attempt_history *history)
{
    return 100 * ((double)index + 0.5) / (double)history->count;
}

static void add_steps(cJSON *chart, const struct axis *axis, const struct attempt_history *history)
{
    cJSON *steps = cJSON_AddArrayToObject(chart, "steps");
    double held = -1;
    double since = 0;

    for (size_t i = 0; i < history->count; i++) {
        const struct history_entry *entry = &history->entries[i];
        double x = place_of(i, history);

        if (!entry->has_best || entry->best == held)
            continue;
        if (held >= 0) {
            add_step(steps, since, height_of(axis, held), x, height_of(axis, held));
            add_step(steps, x, height_of(axis, held), x, height_of(axis, entry->best));
        }
        held = entry->best;
        since = x;
    }
    add_step(steps, since, height_of(axis, held), 100, height_of(axis, held));
}

static void add_attempts(cJSON *chart, const struct axis *axis,
                         const struct attempt_history *history)
{
    cJSON *points = cJSON_AddArrayToObject(chart, "points");
    cJSON *failures = cJSON_AddArrayToObject(chart, "failures");
    double held = -1;

    for (size_t i = 0; i < history->count; i++) {
        const struct history_entry *entry = &history->entries[i];
        double score = entry->score.value;
        cJSON *mark = json_append_object(entry->scored ? points : failures);

        json_add_number(mark, "id", (double)entry->id);
        axis_add_percent(mark, "x", place_of(i, history));
        if (entry->scored) {
            axis_add_percent(mark, "y", height_of(axis, score));
            view_add_figure(mark, "figure", score, axis->emulated);
            cJSON_AddBoolToObject(mark, "record", score == entry->best && score != held);
        } else {
            json_add_string(mark, "title", entry->verdict ? verdict_title(entry->verdict) : "");
        }
        if (entry->has_best)
            held = entry->best;
    }
}

cJSON *progress_chart(const struct attempt_history *history, double par, bool emulated)
{
    if (history->count == 0 || !history->entries[history->count - 1].has_best)
        return NULL;

    const struct history_entry *last = &history->entries[history->count - 1];
    double slowest = par;

    for (size_t i = 0; i < history->count; i++)
        slowest = fmax(slowest, fmax(history->entries[i].score.value, history->entries[i].best));

    struct axis axis = axis_around(par < 0 ? last->best : fmin(last->best, par), slowest, emulated);
    cJSON *chart = cJSON_CreateObject();

    json_add(chart, "ticks", axis_ticks(&axis));
    if (par >= 0)
        axis_add_percent(cJSON_AddObjectToObject(chart, "par_mark"), "at", height_of(&axis, par));
    add_steps(chart, &axis, history);
    add_attempts(chart, &axis, history);
    json_add_number(chart, "first", (double)history->entries[0].id);
    json_add_number(chart, "last", (double)last->id);
    return chart;
}
