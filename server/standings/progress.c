#include "server/standings/progress.h"

#include "runner/core/verdict.h"
#include "server/standings/axis.h"
#include "server/standings/views.h"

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

static double place_of(int index, const cJSON *attempts)
{
    return 100 * (index + 0.5) / cJSON_GetArraySize(attempts);
}

static void add_steps(cJSON *chart, const struct axis *axis, const cJSON *attempts)
{
    cJSON *steps = cJSON_AddArrayToObject(chart, "steps");
    const cJSON *attempt;
    double held = -1;
    double since = 0;
    int index = 0;

    cJSON_ArrayForEach (attempt, attempts) {
        double best = json_number(attempt, "best", -1);
        double x = place_of(index++, attempts);

        if (best == held)
            continue;
        if (held >= 0) {
            add_step(steps, since, height_of(axis, held), x, height_of(axis, held));
            add_step(steps, x, height_of(axis, held), x, height_of(axis, best));
        }
        held = best;
        since = x;
    }
    add_step(steps, since, height_of(axis, held), 100, height_of(axis, held));
}

static void add_attempts(cJSON *chart, const struct axis *axis, const cJSON *attempts)
{
    cJSON *points = cJSON_AddArrayToObject(chart, "points");
    cJSON *failures = cJSON_AddArrayToObject(chart, "failures");
    const cJSON *attempt;
    double held = -1;
    int index = 0;

    cJSON_ArrayForEach (attempt, attempts) {
        double score = json_number(attempt, "score", -1);
        double best = json_number(attempt, "best", -1);
        cJSON *mark = json_append_object(score < 0 ? failures : points);

        json_add_number(mark, "id", json_number(attempt, "id", 0));
        axis_add_percent(mark, "x", place_of(index++, attempts));
        if (score < 0) {
            json_add_string(mark, "title", verdict_title(json_string(attempt, "verdict", "")));
        } else {
            axis_add_percent(mark, "y", height_of(axis, score));
            view_add_figure(mark, "figure", score, axis->emulated);
            cJSON_AddBoolToObject(mark, "record", score == best && best != held);
        }
        held = best;
    }
}

static void add_scale(cJSON *chart, const struct axis *axis, double par)
{
    cJSON *ticks = axis_ticks(axis);
    cJSON *tick;

    cJSON_ArrayForEach (tick, ticks)
        axis_add_percent(tick, "y", 100 - json_number(tick, "at", 0));
    cJSON_AddItemToObject(chart, "ticks", ticks);

    if (par >= 0)
        axis_add_percent(cJSON_AddObjectToObject(chart, "par_mark"), "at", height_of(axis, par));
}

cJSON *progress_chart(const cJSON *attempts, double par, bool emulated)
{
    const cJSON *last = cJSON_GetArrayItem(attempts, cJSON_GetArraySize(attempts) - 1);
    double best = json_number(last, "best", -1);
    double slowest = par;
    const cJSON *attempt;

    if (best < 0)
        return NULL;

    cJSON_ArrayForEach (attempt, attempts) {
        slowest = fmax(slowest, json_number(attempt, "score", -1));
        slowest = fmax(slowest, json_number(attempt, "best", -1));
    }

    struct axis axis = axis_around(par < 0 ? best : fmin(best, par), slowest, emulated);
    cJSON *chart = cJSON_CreateObject();

    add_scale(chart, &axis, par);
    add_steps(chart, &axis, attempts);
    add_attempts(chart, &axis, attempts);
    json_add_number(chart, "first", json_number(attempts->child, "id", 0));
    json_add_number(chart, "last", json_number(last, "id", 0));
    return chart;
}
