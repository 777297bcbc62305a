/* One's own attempts: all of them, and those at one problem with their chart. */
#include "base/memory.h"
#include "runner/core/verdict.h"
#include "runner/problem/description.h"
#include "server/display/display.h"
#include "server/http/page.h"
#include "server/solving/resources.h"
#include "server/standings/handlers.h"
#include "server/standings/progress_chart.h"
#include "server/standings/standings_views.h"
#include "server/store/baselines.h"

#define LISTED_ATTEMPTS 20
#define CHARTED_ATTEMPTS 100

static cJSON *make_row(const struct history_entry *entry, const struct library *library)
{
    const char *waiting = entry->status == SUBMISSION_QUEUED ? "Queued" : "Running";
    cJSON *row = history_entry_to_json(entry);

    json_add_string(row, "outcome", entry->verdict ? verdict_title(entry->verdict) : waiting);
    if (entry->scored)
        display_add(row, "score_text", display_score(entry->score));
    view_add_problem(row, library, entry->problem);
    view_add_dates(row, entry->created_at);
    return row;
}

static bool add_attempts(cJSON *view, struct request *request, const char *problem, int64_t best_id,
                         struct error *err)
{
    AUTO_HISTORY struct attempt_history history = {0};
    struct history_counts counts;

    if (!history_read(request, problem, LISTED_ATTEMPTS, &history, err) ||
        !history_count(request, problem, &counts, err))
        return false;

    /* The form that compares them starts with the newest two chosen. */
    cJSON *rows = cJSON_AddArrayToObject(view, "rows");
    for (size_t i = 0; i < history.count; i++) {
        cJSON *row = make_row(&history.entries[i], request->library);

        cJSON_AddBoolToObject(row, "chosen_to", i == 0);
        cJSON_AddBoolToObject(row, "chosen_from", i == 1);
        cJSON_AddBoolToObject(row, "is_best", history.entries[i].id == best_id);
        cJSON_AddItemToArray(rows, row);
    }
    cJSON_AddBoolToObject(view, "comparable", history.count > 1);
    cJSON_AddBoolToObject(view, "later_page", request_query(request, "before") != NULL);
    json_add_nonzero(view, "older", history.next);

    cJSON *summary = cJSON_AddObjectToObject(view, "counts");
    json_add_number(summary, "attempts", counts.attempts);
    json_add_number(summary, "accepted", counts.accepted);
    json_add_number(summary, "problems", counts.problems);
    json_add_number(summary, "solved", counts.solved);
    return true;
}

bool page_history(struct request *request, struct error *err)
{
    AUTO_JSON cJSON *view = page_view(request, "History");

    return add_attempts(view, request, NULL, 0, err) &&
           page_respond(request, "standings/history", view, err);
}

/* `par` may be NULL. */
static void add_best(cJSON *view, const struct board_entry *best, const struct score *par,
                     bool emulated)
{
    cJSON *summary = cJSON_AddObjectToObject(view, "best");

    view_add_figure(summary, "figure", best->score.value, emulated);
    json_add_number(summary, "submission", (double)best->submission);
    if (best->rank) {
        view_add_count(summary, "rank", (double)best->rank);
        view_add_page_of(summary, best->rank);
    }
    if (par && par->value > 0) {
        display_add(summary, "of_par", xformat("%.2f", best->score.value / par->value));
        display_add(summary, "par", display_score(*par));
    }
}

bool page_problem_history(struct request *request, struct error *err)
{
    AUTO_SELECTION struct selection selection = selection_of_query(request);
    AUTO_HISTORY struct attempt_history progress = {0};
    AUTO_FREE struct standing *standing = NULL;
    AUTO_FREE struct score *par = NULL;
    struct store *store = request->site->store;
    const struct problem *problem;

    if (!resource_problem(request, request->parameter, &problem, err))
        return false;

    struct board_key key = {problem_id(problem), selection.device, selection.model,
                            problem_version(problem)};
    if (!history_read_choices(request, key.problem, &selection, err) ||
        !history_read_progress(request, &key, CHARTED_ATTEMPTS, &progress, err) ||
        !standing_of_viewer(store, &key, &request->user, &standing, err) ||
        !par_read(store, problem, key.device, key.model, &par, err))
        return false;

    AUTO_FREE char *title = xformat("My attempts at %s", problem_title(problem));
    AUTO_JSON cJSON *view = page_view(request, title);

    json_add(view, "problem", problem_summary_json(problem));
    cJSON_AddTrueToObject(view, "history"); /* the current tab */
    json_add(view, "progress",
             progress_chart(&progress, par ? par->value : -1, selection.emulated));
    view_add_devices(view, request, &selection);
    view_add_models(view, request, &selection);
    if (standing)
        add_best(view, &standing->best, par, selection.emulated);

    return add_attempts(view, request, key.problem, standing ? standing->best.submission : 0,
                        err) &&
           page_respond(request, "standings/attempts", view, err);
}
