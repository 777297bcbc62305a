#include "server/standings/distribution.h"

#include "server/standings/axis.h"
#include "server/standings/standings_views.h"

#include <math.h>

#define FEWEST_ENTRIES 3
#define FEWEST_BARS 12
#define MOST_BARS 40

#define TALLEST_PERCENT 96
#define SHORTEST_PERCENT 2 /* so that one user among thousands can be seen */

/* The first bar and the last are open, so the last takes the stragglers that the axis leaves out.
 */
static void count_bars(const struct scores *scores, const struct axis *axis, int total,
                       double counts[MOST_BARS])
{
    size_t below = 0;

    for (int i = 0; i < total; i++) {
        double end = axis_score_at(axis, 100.0 * (i + 1) / total);
        size_t within = (i + 1 == total ? scores->count : scores_ahead(scores, end, 0)) - below;

        counts[i] = (double)within;
        below += within;
    }
}

static void add_bars(cJSON *chart, const struct axis *axis, const struct scores *scores, double own)
{
    cJSON *bars = cJSON_AddArrayToObject(chart, "bars");
    int total = (int)fmin(fmax(2.5 * sqrt((double)scores->count), FEWEST_BARS), MOST_BARS);
    double width = 100.0 / total;
    int own_index = own < 0 ? -1 : (int)fmin(axis_position(axis, own) / width, total - 1);
    double counts[MOST_BARS];
    double tallest = 1;

    count_bars(scores, axis, total, counts);
    for (int i = 0; i < total; i++)
        tallest = fmax(tallest, counts[i]);
    view_add_count(chart, "tallest", tallest);

    for (int i = 0; i < total; i++) {
        double count = counts[i];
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

cJSON *distribution_chart(const struct problem_board *board)
{
    const struct scores *scores = board->leaderboard.scores;
    double par = board->par ? board->par->value : -1;
    double own = board->leaderboard.own ? board->leaderboard.own->score.value : -1;

    if (scores->count < FEWEST_ENTRIES)
        return NULL;

    /* The axis sets the slowest 2% aside. */
    double fastest = scores->bests[0].score;
    double slowest = scores->bests[scores->count - 1 - scores->count / 50].score;
    struct axis axis = axis_around(par < 0 ? fastest : fmin(fastest, par),
                                   fmax(slowest, fmax(par, own)), board->selection.emulated);
    cJSON *chart = cJSON_CreateObject();

    add_bars(chart, &axis, scores, own);
    json_add(chart, "ticks", axis_ticks(&axis));
    add_mark(chart, "par_mark", &axis, par);
    add_mark(chart, "own_mark", &axis, own);
    return chart;
}
