/* A problem's leaderboard on one device. */
#include "base/memory.h"
#include "runner/problem/description.h"
#include "server/display/display.h"
#include "server/http/page.h"
#include "server/solving/resources.h"
#include "server/standings/distribution.h"
#include "server/standings/handlers.h"
#include "server/standings/standings_views.h"
#include "server/store/models.h"

/* What the table's rows are made from. */
struct board_page {
    const struct request *request;
    const struct problem_board *board;
    struct rank_table table;
    const struct score *par; /* NULL once there is no row of par's to add */
    double par_rank;         /* half a rank behind the last to beat it */
};

static size_t count_under_par(const struct problem_board *board)
{
    return scores_ahead(board->leaderboard.scores, board->par->value, 0);
}

/* "figure", and its "ratio" to the fastest. The board must have a score. */
static void add_figures(cJSON *row, const struct problem_board *board, double score)
{
    double fastest = board->leaderboard.scores->bests[0].score;

    view_add_figure(row, "figure", score, board->selection.emulated);
    if (fastest <= 0)
        return;

    double ratio = score / fastest;
    if (ratio >= 100) {
        view_add_count(row, "ratio", ratio);
        return;
    }

    /* Printing a double takes several times as long. */
    int hundredths = (int)(100 * ratio + 0.5);
    display_add(row, "ratio", xformat("%d.%02d", hundredths / 100, hundredths % 100));
}

static void add_par_row(struct board_page *page)
{
    cJSON *row = cJSON_CreateObject();

    cJSON_AddTrueToObject(row, "is_par");
    add_figures(row, page->board, page->par->value);
    rank_table_add(&page->table, row, page->par_rank);
    page->par = NULL;
}

static void add_row(struct board_page *page, const struct board_entry *entry, bool elsewhere)
{
    const struct score *par = page->board->par;
    cJSON *row = board_entry_to_json(entry);

    add_figures(row, page->board, entry->score.value);
    cJSON_AddBoolToObject(row, "own", entry->own);
    cJSON_AddBoolToObject(row, "beats_par", par && entry->score.value < par->value);
    if (entry->user) {
        view_add_dates(row, entry->created_at);
        cJSON_AddBoolToObject(row, "visible", resource_may_see(page->request, entry->user));
    }

    if (page->par && page->par_rank < (double)entry->rank)
        add_par_row(page);
    if (elsewhere)
        rank_table_add_elsewhere(&page->table, row, entry->rank);
    else
        rank_table_add(&page->table, row, (double)entry->rank);
}

/* Par and the viewer's own entry are on every page. */
static void add_rows(struct board_page *page)
{
    const struct problem_board *board = page->board;
    const struct leaderboard *leaderboard = &board->leaderboard;
    const struct board_entry *own = leaderboard->own;
    bool own_is_listed = false;

    for (size_t i = 0; i < leaderboard->entry_count; i++)
        own_is_listed |= leaderboard->entries[i].own;
    if (board->par)
        page->par_rank = (double)count_under_par(board) + 0.5;

    if (own && !own_is_listed && own->rank <= board->offset)
        add_row(page, own, true);
    for (size_t i = 0; i < leaderboard->entry_count; i++)
        add_row(page, &leaderboard->entries[i], false);
    if (own && !own_is_listed && own->rank > board->offset)
        add_row(page, own, true);
    if (page->par)
        add_par_row(page);
}

/* The board must have a score. */
static void add_summary(cJSON *view, const struct problem_board *board)
{
    const struct scores *scores = board->leaderboard.scores;
    const struct board_entry *own = board->leaderboard.own;
    bool emulated = board->selection.emulated;

    view_add_count(view, "total", (double)scores->count);
    view_add_figure(view, "fastest", scores->bests[0].score, emulated);

    /* Of two in the middle, the faster. */
    view_add_figure(view, "median", scores->bests[(scores->count - 1) / 2].score, emulated);

    if (board->par) {
        view_add_figure(view, "par_figure", board->par->value, emulated);
        view_add_count(view, "under_par", (double)count_under_par(board));
    }
    if (own) {
        cJSON *place = cJSON_AddObjectToObject(view, "place");

        view_add_count(place, "rank", (double)own->rank);
        view_add_page_of(place, own->rank);
        display_add(place, "score", display_score(own->score));
    }
}

/* The device's boards, but for the one that is shown and the present one. */
static void add_other_boards(cJSON *view, const struct problem_board *board)
{
    cJSON *others = cJSON_AddArrayToObject(view, "other_boards");

    for (size_t i = 0; i < board->leaderboard.board_count; i++) {
        const struct board *listed = &board->leaderboard.boards[i];
        const struct board_key *key = &listed->key;
        bool outdated = model_is_outdated(key->model);

        if (listed == board->leaderboard.shown ||
            !string_equal(key->device, board->selection.device) ||
            (string_equal(key->version, problem_version(board->problem)) && !outdated))
            continue;

        cJSON *other = json_append_object(others);
        json_add_string(other, "name", key->version);
        json_add_string(other, "outdated_model", outdated ? key->model : NULL);
        display_add(other, "started", display_time(listed->started_at));
        view_add_count(other, "size", (double)listed->total);
    }
}

bool page_leaderboard(struct request *request, struct error *err)
{
    AUTO_PROBLEM_BOARD struct problem_board board = {0};

    if (!problem_board_read(request, PAGE_ROWS, &board, err))
        return false;

    int64_t total = (int64_t)board.leaderboard.scores->count;
    AUTO_FREE char *title = xformat("%s leaderboard", problem_title(board.problem));
    AUTO_JSON cJSON *view = page_view(request, title);
    struct board_page page = {request, &board, view_add_table(view, board.offset, total),
                              board.par};

    json_add(view, "problem", problem_summary_json(board.problem));
    cJSON_AddTrueToObject(view, "board"); /* the current tab */
    cJSON_AddBoolToObject(view, "anonymous", board.leaderboard.privacy == BOARD_ANONYMOUS);
    cJSON_AddBoolToObject(view, "hidden", board.leaderboard.privacy == BOARD_HIDDEN);
    json_add_string(view, "earlier", board.is_current ? NULL : board.version);
    view_add_devices(view, request, &board.selection);
    view_add_models(view, request, &board.selection);
    add_other_boards(view, &board);

    if (board.par)
        display_add(view, "par", display_score(*board.par));
    if (total > 0) {
        add_summary(view, &board);
        add_rows(&page);
        json_add(view, "distribution", distribution_chart(&board));
    }
    return page_respond(request, "standings/leaderboard", view, err);
}
