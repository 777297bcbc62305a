/* A problem's leaderboard on one device. */
#include "base/memory.h"
#include "server/courses/visibility.h"
#include "server/display/display.h"
#include "server/http/page.h"
#include "server/solving/resources.h"
#include "server/standings/distribution.h"
#include "server/standings/handlers.h"
#include "server/standings/resources.h"
#include "server/standings/views.h"
#include "server/store/models.h"

static bool is_emulated(const cJSON *view)
{
    return json_is_true(view, "emulated");
}

static bool has_privacy(const cJSON *board, enum board_privacy privacy)
{
    return json_string_is(board, "privacy", board_privacy_name(privacy));
}

static cJSON *make_par_row(const cJSON *board)
{
    const cJSON *par = json_member(board, "par");

    if (!cJSON_IsObject(par))
        return NULL;

    cJSON *row = cJSON_CreateObject();
    cJSON_AddTrueToObject(row, "is_par");
    cJSON_AddItemToObject(row, "score", cJSON_Duplicate(par, true));
    return row;
}

static void add_ratio(cJSON *row, double ratio)
{
    if (ratio >= 100) {
        view_add_count(row, "ratio", ratio);
        return;
    }

    /* Printing a double takes several times as long. */
    int hundredths = (int)(100 * ratio + 0.5);
    display_add(row, "ratio", xformat("%d.%02d", hundredths / 100, hundredths % 100));
}

static void describe_rows(cJSON *view, const struct request *request, const cJSON *board,
                          double fastest)
{
    cJSON *row;

    cJSON_ArrayForEach (row, json_member(view, "rows")) {
        double score = json_number(json_member(row, "score"), "value", 0);

        view_add_figure(row, "figure", score, is_emulated(view));
        if (fastest > 0)
            add_ratio(row, score / fastest);
        if (json_member(row, "is_par"))
            continue;

        const char *user = json_string(row, "user", NULL);
        cJSON_AddBoolToObject(row, "beats_par", display_beats_par(board, row));
        if (user) {
            view_add_dates(row);
            cJSON_AddBoolToObject(row, "visible", resource_may_see(request, user));
        }
    }
}

static void add_summary(cJSON *view, const cJSON *board, const struct board_spread *spread)
{
    const cJSON *par = json_member(board, "par");
    const cJSON *own = json_member(board, "own");

    view_add_count(view, "total", json_number(board, "total", 0));
    view_add_figure(view, "fastest", spread->fastest, is_emulated(view));
    view_add_figure(view, "median", spread->median, is_emulated(view));

    if (cJSON_IsObject(par)) {
        display_add(view, "par", display_score(par));
        view_add_figure(view, "par_figure", json_number(par, "value", 0), is_emulated(view));
        view_add_count(view, "under_par", (double)spread->under_par);
    }
    if (cJSON_IsObject(own)) {
        cJSON *place = cJSON_AddObjectToObject(view, "place");

        view_add_count(place, "rank", json_number(own, "rank", 0));
        json_add_number(place, "offset", (double)view_page_of(row_integer(own, "rank")));
        display_add(place, "score", display_score(json_member(own, "score")));
    }
}

/* "other_boards", but for the present one, and "earlier" on an earlier version's board. */
static void add_boards(cJSON *view, const cJSON *board)
{
    const char *shown = json_string(board, "version", "");
    const char *current = json_string(board, "current_version", "");
    cJSON *others = cJSON_AddArrayToObject(view, "other_boards");
    const cJSON *listed;

    if (!string_equal(shown, current))
        json_add_string(view, "earlier", shown);

    cJSON_ArrayForEach (listed, json_member(board, "boards")) {
        const char *version = json_string(listed, "version", "");
        const char *model = json_string(listed, "model", "");
        bool is_shown =
            string_equal(version, shown) && string_equal(model, json_string(board, "model", ""));

        if (is_shown || (string_equal(version, current) && !model_is_outdated(model)))
            continue;

        cJSON *other = json_append_object(others);
        json_add_string(other, "name", version);
        json_add_string(other, "outdated_model", model_is_outdated(model) ? model : NULL);
        display_add(other, "started", display_time(json_string(listed, "started_at", "")));
        view_add_count(other, "size", json_number(listed, "total", 0));
    }
}

bool page_leaderboard(struct request *request, struct error *err)
{
    AUTO_JSON_POOL struct json_pool *pool = json_pool_open();
    struct store *store = request->site->store;
    AUTO_JSON cJSON *board = NULL;
    const struct problem *problem;
    struct board_spread spread = {0};
    int64_t offset;

    if (!resource_problem(request, request->parameter, &problem, err) ||
        !resource_offset(request, &offset, err) ||
        !resource_leaderboard(request, PAGE_ROWS, &board, err))
        return false;

    struct board_slice slice = {problem_id(problem), resource_device(request),
                                json_string(board, "model", ""), json_string(board, "version", "")};
    double par = json_number(json_member(board, "par"), "value", 0);
    if (!has_privacy(board, BOARD_HIDDEN) &&
        !leaderboard_read_spread(store, &slice, par, &spread, err))
        return false;

    AUTO_FREE char *title = xformat("%s leaderboard", problem_title(problem));
    AUTO_JSON cJSON *view = page_view(request, title, NULL);

    cJSON_AddItemReferenceToObject(view, "board", board);
    cJSON_AddBoolToObject(view, "anonymous", has_privacy(board, BOARD_ANONYMOUS));
    cJSON_AddBoolToObject(view, "hidden", has_privacy(board, BOARD_HIDDEN));
    cJSON_AddItemToObject(view, "problem", problem_summary(problem));
    view_add_devices(view, request, json_member(board, "devices"));
    view_add_models(view, request, board);
    view_add_rows(view, board, offset, make_par_row(board), spread.under_par);
    describe_rows(view, request, board, spread.fastest);
    add_summary(view, board, &spread);
    add_boards(view, board);

    return distribution_add(view, store, board, &spread, err) &&
           page_respond(request, "standings/leaderboard", view, err);
}
