/* One user's places on the boards of one device. */
#include "server/http/page.h"
#include "server/solving/resources.h"
#include "server/standings/handlers.h"
#include "server/standings/resources.h"
#include "server/standings/views.h"

static void describe_bests(const cJSON *profile, const struct library *library, bool emulated)
{
    cJSON *best;

    cJSON_ArrayForEach (best, json_member(profile, "bests")) {
        view_add_problem(best, library);
        view_add_figure(best, "figure", json_number(json_member(best, "score"), "value", 0),
                        emulated);
        view_add_count(best, "rank_text", json_number(best, "rank", 0));
        view_add_count(best, "total_text", json_number(best, "total", 0));
        view_add_points(best);
        view_add_dates(best);
        json_add_number(best, "offset", (double)view_page_of(row_integer(best, "rank")));
    }
}

static bool has_solved(const cJSON *profile, const struct problem *problem)
{
    const cJSON *best;

    cJSON_ArrayForEach (best, json_member(profile, "bests")) {
        if (json_string_is(best, "problem", problem_id(problem)))
            return true;
    }
    return false;
}

static void add_unsolved(cJSON *view, const cJSON *profile, const struct library *library)
{
    cJSON *unsolved = cJSON_AddArrayToObject(view, "unsolved");

    for (size_t i = 0; i < library_count(library); i++) {
        if (!has_solved(profile, library_at(library, i)))
            cJSON_AddItemToArray(unsolved, problem_summary(library_at(library, i)));
    }
}

bool page_profile(struct request *request, struct error *err)
{
    AUTO_JSON cJSON *profile = NULL;

    if (!resource_profile(request, &profile, err))
        return false;

    const struct library *library = request->library;
    const char *name = json_string(profile, "user", "");
    AUTO_JSON cJSON *view = page_view(request, name, NULL);

    cJSON_AddItemReferenceToObject(view, "profile", profile);
    cJSON_AddBoolToObject(view, "is_viewer", string_equal(name, request->user.name));
    cJSON_AddBoolToObject(view, "visible", resource_may_see(request, name));
    view_add_devices(view, request, json_member(profile, "devices"));
    view_add_models(view, request, profile);
    describe_bests(profile, library, json_is_true(view, "emulated"));
    view_add_place(view, json_member(profile, "overall"), json_number(profile, "total", 0));
    add_unsolved(view, profile, library);
    return page_respond(request, "standings/profile", view, err);
}
