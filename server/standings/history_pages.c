/* One's own attempts: all of them, and those at one problem with their chart. */
#include "base/memory.h"
#include "runner/core/verdict.h"
#include "server/courses/visibility.h"
#include "server/display/display.h"
#include "server/http/page.h"
#include "server/solving/resources.h"
#include "server/standings/attempts.h"
#include "server/standings/handlers.h"
#include "server/standings/progress.h"
#include "server/standings/resources.h"
#include "server/standings/views.h"
#include "server/store/leaderboard.h"
#include "server/store/models.h"
#include "server/store/pars.h"

#define LISTED_ATTEMPTS 20
#define CHARTED_ATTEMPTS 100

static void describe_attempt(cJSON *row, const struct library *library)
{
    const char *verdict = json_string(row, "verdict", NULL);
    const cJSON *score = json_member(row, "score");
    bool queued = json_string_is(row, "status", "queued");

    json_add_string(row, "outcome",
                    verdict  ? verdict_title(verdict)
                    : queued ? "Queued"
                             : "Running");
    if (cJSON_IsObject(score))
        display_add(row, "score_text", display_score(score));
    view_add_problem(row, library);
    view_add_dates(row);
}

/* "history", "counts", and whether this page is a "later_page". */
static bool add_attempts(cJSON *view, struct request *request, const char *problem,
                         struct error *err)
{
    struct attempt_slice slice = {.user_id = request->user.id, .problem = problem};
    cJSON *history;
    cJSON *counts;
    cJSON *row;

    if (!resource_history(request, problem, LISTED_ATTEMPTS, &history, err))
        return false;

    cJSON_AddItemToObject(view, "history", history);
    cJSON_ArrayForEach (row, json_member(history, "submissions"))
        describe_attempt(row, request->library);

    if (!attempts_count(request->site->store, &slice, &counts, err))
        return false;

    cJSON_AddItemToObject(view, "counts", counts);
    cJSON_AddBoolToObject(view, "later_page", request_query(request, "before") != NULL);
    return true;
}

bool page_history(struct request *request, struct error *err)
{
    AUTO_JSON_POOL struct json_pool *pool = json_pool_open();
    AUTO_JSON cJSON *view = page_view(request, "History", NULL);

    return add_attempts(view, request, NULL, err) &&
           page_respond(request, "standings/history", view, err);
}

/* The form starts with the newest two chosen. */
static void mark_attempts(cJSON *view, const cJSON *best)
{
    const cJSON *rows = json_member(json_member(view, "history"), "submissions");
    int index = 0;
    cJSON *row;

    cJSON_ArrayForEach (row, rows) {
        cJSON_AddBoolToObject(row, "chosen_to", index == 0);
        cJSON_AddBoolToObject(row, "chosen_from", index == 1);
        cJSON_AddBoolToObject(row, "is_best",
                              row_integer(row, "id") == row_integer(best, "submission"));
        index++;
    }
    cJSON_AddBoolToObject(view, "comparable", index > 1);
}

static void add_best(cJSON *view, const cJSON *best, const cJSON *par, bool emulated)
{
    double score = json_number(json_member(best, "score"), "value", 0);
    double mark = json_number(par, "value", 0);

    if (!best)
        return;

    cJSON *summary = cJSON_AddObjectToObject(view, "best");
    view_add_figure(summary, "figure", score, emulated);
    if (row_integer(best, "rank")) {
        view_add_count(summary, "rank", json_number(best, "rank", 0));
        json_add_number(summary, "offset", (double)view_page_of(row_integer(best, "rank")));
    }
    json_add_number(summary, "submission", json_number(best, "submission", 0));
    if (mark > 0) {
        display_add(summary, "of_par", xformat("%.2f", score / mark));
        display_add(summary, "par", display_score(par));
    }
}

static bool add_models(cJSON *view, struct request *request, const struct board_slice *board,
                       struct error *err)
{
    struct attempt_slice slice = {request->user.id, board->problem};
    AUTO_JSON cJSON *models = cJSON_CreateObject();
    AUTO_JSON cJSON *rows = NULL;

    if (!attempts_read_models(request->site->store, &slice, board->device, &rows, err))
        return false;

    json_add_string(models, "model", board->model);
    models_add_earlier(models, rows);
    cJSON_AddBoolToObject(models, "rejudge_due",
                          json_member(models, "earlier_models")->child != NULL);
    view_add_models(view, request, models);
    return true;
}

static bool add_progress(cJSON *view, struct request *request, const struct problem *problem,
                         struct error *err)
{
    struct store *store = request->site->store;
    const char *device = resource_device(request);
    struct board_slice board = {problem_id(problem), device, resource_model(request, device),
                                problem_version(problem)};
    struct attempt_slice slice = {request->user.id, board.problem, .limit = CHARTED_ATTEMPTS};
    AUTO_JSON cJSON *attempts = NULL;
    AUTO_JSON cJSON *devices = NULL;
    AUTO_JSON cJSON *best = NULL;
    AUTO_JSON cJSON *par = NULL;
    enum board_privacy privacy;

    if (!courses_board_privacy(request, board.problem, &privacy, err) ||
        !attempts_read_progress(store, &slice, device, board.model, &attempts, err) ||
        !attempts_read_devices(store, &slice, &devices, err) ||
        !leaderboard_find(store, &board, request->user.id, &best, err) ||
        !par_read(store, problem, device, board.model, &par, err) ||
        !add_models(view, request, &board, err))
        return false;

    if (privacy == BOARD_HIDDEN)
        json_set_null(best, "rank");

    bool emulated = string_equal(device, EMULATOR_DEVICE_NAME);
    cJSON *chart = progress_chart(attempts, json_number(par, "value", -1), emulated);
    if (chart)
        cJSON_AddItemToObject(view, "progress", chart);

    view_add_devices(view, request, devices);
    add_best(view, best, par, emulated);
    mark_attempts(view, best);
    return true;
}

bool page_problem_history(struct request *request, struct error *err)
{
    AUTO_JSON_POOL struct json_pool *pool = json_pool_open();
    const struct problem *problem;

    if (!resource_problem(request, request->parameter, &problem, err))
        return false;

    AUTO_FREE char *title = xformat("My attempts at %s", problem_title(problem));
    AUTO_JSON cJSON *view = page_view(request, title, NULL);

    cJSON_AddItemToObject(view, "problem", problem_summary(problem));
    return add_attempts(view, request, problem_id(problem), err) &&
           add_progress(view, request, problem, err) &&
           page_respond(request, "standings/attempts", view, err);
}
