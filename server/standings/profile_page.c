/* One user's places on the boards of one device. */
#include "runner/problem/description.h"
#include "server/http/page.h"
#include "server/solving/resources.h"
#include "server/standings/handlers.h"
#include "server/standings/standings_views.h"

static cJSON *make_row(const struct ranking *ranking, const struct profile_best *best)
{
    const struct board_entry *entry = &best->entry;
    cJSON *row = profile_best_to_json(best);

    view_add_problem(row, ranking->library, best->board.key.problem);
    view_add_figure(row, "figure", entry->score.value, ranking->selection.emulated);
    view_add_count(row, "rank_text", (double)entry->rank);
    view_add_count(row, "total_text", (double)best->board.total);
    view_add_points(row, best->tenths);
    view_add_dates(row, entry->created_at);
    view_add_page_of(row, entry->rank);
    return row;
}

static bool has_solved(const struct user_profile *profile, const struct problem *problem)
{
    for (size_t i = 0; i < profile->best_count; i++) {
        if (string_equal(profile->bests[i].board.key.problem, problem_id(problem)))
            return true;
    }
    return false;
}

bool page_profile(struct request *request, struct error *err)
{
    AUTO_PROFILE struct user_profile profile = {0};

    if (!profile_read(request, &profile, err))
        return false;

    const struct library *library = profile.ranking.library;
    const char *name = profile.user.name;
    AUTO_JSON cJSON *view = page_view(request, name);
    cJSON *bests = cJSON_AddArrayToObject(view, "bests");
    cJSON *unsolved = cJSON_AddArrayToObject(view, "unsolved");

    json_add_string(view, "user", name);
    cJSON_AddBoolToObject(view, "is_viewer", profile.user.id == request->user.id);
    cJSON_AddBoolToObject(view, "visible", resource_may_see(request, name));
    view_add_ranking(view, request, &profile.ranking);

    for (size_t i = 0; i < profile.best_count; i++)
        cJSON_AddItemToArray(bests, make_row(&profile.ranking, &profile.bests[i]));
    for (size_t i = 0; i < library_count(library); i++) {
        if (!has_solved(&profile, library_at(library, i)))
            cJSON_AddItemToArray(unsolved, problem_summary_json(library_at(library, i)));
    }
    return page_respond(request, "standings/profile", view, err);
}
