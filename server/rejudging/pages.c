/* The list of rejudges with the forms that start one, and one rejudge's changes. */
#include "base/memory.h"
#include "runner/core/verdict.h"
#include "server/display/display.h"
#include "server/http/page.h"
#include "server/rejudging/handlers.h"
#include "server/rejudging/json.h"
#include "server/rejudging/resources.h"
#include "server/rejudging/rights.h"

#include <inttypes.h>

/* With a member that is named for its status, and "when". */
static cJSON *describe_rejudge(const struct rejudge *rejudge)
{
    cJSON *view = rejudge_to_json(rejudge);

    cJSON_AddTrueToObject(view, rejudge_status_names[rejudge->status]);
    display_add(view, "when", display_time(rejudge->created_at));
    return view;
}

static void add_problems(cJSON *view, const struct request *request)
{
    const char *asked = request_query(request, "problem");
    const char *chosen = asked ? asked : form_string(&request->form, "problem");
    cJSON *choices = cJSON_AddArrayToObject(view, "problems");

    for (size_t i = 0; i < library_count(request->library); i++) {
        const char *id = problem_id(library_at(request->library, i));
        cJSON *choice = json_append_object(choices);

        json_add_string(choice, "id", id);
        cJSON_AddBoolToObject(choice, "chosen", string_equal(id, chosen));
    }
}

static bool add_assignments(cJSON *view, struct request *request, struct error *err)
{
    cJSON *choices = cJSON_AddArrayToObject(view, "assignments");
    AUTO_FREE struct managed_assignment *assignments = NULL;
    int64_t chosen = 0;
    size_t count;

    if (!request_query_integer(request, "assignment", 1, INT64_MAX, &chosen, err) ||
        !rights_read_assignments(request, 0, &assignments, &count, err))
        return false;

    for (size_t i = 0; i < count; i++) {
        cJSON *choice = json_append_object(choices);

        json_add_number(choice, "id", (double)assignments[i].id);
        json_add_string(choice, "title", assignments[i].title);
        json_add_string(choice, "course", assignments[i].course);
        cJSON_AddBoolToObject(choice, "chosen", assignments[i].id == chosen);
    }
    return true;
}

bool page_rejudges(struct request *request, struct error *err)
{
    AUTO_JSON cJSON *view = page_view(request, "Rejudge");
    AUTO_FREE struct outdated_count *outdated = NULL;
    cJSON *rejudges;
    size_t count;

    /* Whoever is refused for their role comes here too. */
    if (request->user.role < ROLE_INSTRUCTOR || !add_assignments(view, request, err) ||
        !outdated_read(request->site->store, request->library, &outdated, &count, err) ||
        !resource_rejudges(request, describe_rejudge, &rejudges, err))
        return false;

    add_problems(view, request);
    json_add(view, "rejudges", rejudges);
    json_add(view, "outdated", outdated_to_json(outdated, count));
    json_add_string(view, "typed_user", form_string(&request->form, "user"));
    return page_respond(request, "managing/rejudges", view, err);
}

bool page_rejudge_start(struct request *request, struct error *err)
{
    const struct form *form = &request->form;
    AUTO_FREE char *user = form_trimmed(form, "user");
    int64_t assignment = 0;
    int64_t id;

    struct rejudge_wish wish = {
        .problem = form_field(form, "problem") ? form_string(form, "problem") : NULL,
        .user = form_field(form, "user") ? user : NULL,
        .model = form_field(form, "model") ? form_string(form, "model") : NULL,
        .has_assignment =
            string_to_integer(form_string(form, "assignment"), 0, INT32_MAX, &assignment),
    };
    wish.assignment = (double)assignment;

    return resource_rejudge_start(request, &wish, &id, err) &&
           respond_redirect_to_id(request, "/manage/rejudges/", id, "");
}

static cJSON *describe_side(const struct change_side *side)
{
    cJSON *view = change_side_to_json(side);

    json_add_string(view, "title", verdict_title(side->verdict));
    display_add(view, "figure", side->has_score ? display_score(side->score) : NULL);
    return view;
}

static cJSON *describe_change(const struct rejudge_change *change)
{
    cJSON *view = change_to_json(change, describe_side);

    cJSON_AddBoolToObject(view, "changes_model", change_is_of_model(change));
    cJSON_AddBoolToObject(view, "kept", change->kind == CHANGE_FAILED);
    cJSON_AddBoolToObject(view, "only_score", change->kind == CHANGE_SCORE);
    return view;
}

bool page_rejudge(struct request *request, struct error *err)
{
    AUTO_REJUDGE_REPORT struct rejudge_report report = {0};
    int64_t id;

    if (request->user.role < ROLE_INSTRUCTOR || !resource_rejudge_id(request, &id, err) ||
        !resource_rejudge(request, id, &report, err))
        return false;

    AUTO_FREE char *title = xformat("Rejudge %" PRId64, id);
    AUTO_JSON cJSON *view = page_view(request, title);
    cJSON *changes = cJSON_AddArrayToObject(view, "changes");

    for (size_t i = 0; i < report.change_count; i++)
        cJSON_AddItemToArray(changes, describe_change(&report.changes[i]));
    json_add(view, "rejudge", describe_rejudge(report.rejudge));
    json_add_nonzero(view, "next", report.next);
    cJSON_AddBoolToObject(view, "waiting",
                          report.rejudge->status == REJUDGE_RUNNING && !request->error);
    return page_respond(request, "managing/rejudge", view, err);
}

bool page_rejudge_apply(struct request *request, struct error *err)
{
    int64_t id;

    return resource_rejudge_end(request, REJUDGE_APPLY, &id, err) &&
           respond_redirect_to_id(request, "/manage/rejudges/", id, "");
}

bool page_rejudge_discard(struct request *request, struct error *err)
{
    int64_t id;

    return resource_rejudge_end(request, REJUDGE_DISCARD, &id, err) &&
           respond_redirect_to_id(request, "/manage/rejudges/", id, "");
}
