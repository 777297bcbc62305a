/* The list of rejudges with the forms that start one, and one rejudge's changes. */
#include "base/memory.h"
#include "runner/core/verdict.h"
#include "server/display/display.h"
#include "server/http/page.h"
#include "server/rejudging/handlers.h"
#include "server/rejudging/resources.h"
#include "server/rejudging/rights.h"
#include "server/store/models.h"

#include <inttypes.h>

/* Adds a member that is named for its status, and "when". */
static void describe_rejudge(cJSON *rejudge)
{
    cJSON_AddTrueToObject(rejudge, json_string(rejudge, "status", ""));
    display_add(rejudge, "when", display_time(json_string(rejudge, "created_at", "")));
}

bool page_rejudges_with_error(struct request *request, const char *message, struct error *err)
{
    AUTO_JSON cJSON *view = page_view(request, "Rejudge", message);
    AUTO_JSON cJSON *assignments = NULL;
    AUTO_JSON cJSON *rejudges = NULL;
    AUTO_JSON cJSON *outdated = NULL;
    const char *asked = request_query(request, "problem");
    const char *chosen = asked ? asked : form_string(&request->form, "problem");
    int64_t assignment = 0;
    cJSON *item;

    /* Whoever is refused for their role comes here too. */
    if (request->user.role < ROLE_INSTRUCTOR ||
        !request_query_integer(request, "assignment", 1, INT64_MAX, &assignment, err) ||
        !resource_rejudges(request, &rejudges, err) ||
        !outdated_read(request->site->store, request->library, &outdated, err) ||
        !rights_read_assignments(request, 0, &assignments, err))
        return false;

    cJSON *problems = display_problems(request->library);
    cJSON_ArrayForEach (item, problems)
        cJSON_AddBoolToObject(item, "chosen", json_string_is(item, "id", chosen));
    cJSON_ArrayForEach (item, assignments)
        cJSON_AddBoolToObject(item, "chosen", row_integer(item, "id") == assignment);
    cJSON_ArrayForEach (item, rejudges)
        describe_rejudge(item);

    cJSON_AddItemToObject(view, "problems", problems);
    cJSON_AddItemReferenceToObject(view, "assignments", assignments);
    cJSON_AddItemReferenceToObject(view, "rejudges", rejudges);
    cJSON_AddItemReferenceToObject(view, "outdated", outdated);
    json_add_string(view, "typed_user", form_string(&request->form, "user"));
    return page_respond(request, "managing/rejudges", view, err);
}

bool page_rejudges(struct request *request, struct error *err)
{
    return page_rejudges_with_error(request, NULL, err);
}

bool page_rejudge_start(struct request *request, struct error *err)
{
    const struct form *form = &request->form;
    AUTO_JSON cJSON *wanted = cJSON_CreateObject();
    int64_t assignment;
    int64_t id;

    if (form_field(form, "problem"))
        json_add_string(wanted, "problem", form_string(form, "problem"));
    if (form_field(form, "user"))
        display_add(wanted, "user", form_trimmed(form, "user"));
    if (form_field(form, "model"))
        json_add_string(wanted, "model", form_string(form, "model"));
    if (string_to_integer(form_string(form, "assignment"), 0, INT32_MAX, &assignment))
        json_add_number(wanted, "assignment", (double)assignment);

    return resource_rejudge_start(request, wanted, &id, err) &&
           respond_redirect_to_id(request, "/manage/rejudges/", id, "");
}

static void describe_side(cJSON *side)
{
    const cJSON *score = json_member(side, "score");

    json_add_string(side, "title", verdict_title(json_string(side, "verdict", "")));
    display_add(side, "figure", cJSON_IsObject(score) ? display_score_json(score) : NULL);
}

bool page_rejudge_with_error(struct request *request, const char *message, struct error *err)
{
    cJSON *rejudge;
    cJSON *change;
    int64_t id;

    if (request->user.role < ROLE_INSTRUCTOR || !resource_rejudge_id(request, &id, err) ||
        !resource_rejudge(request, id, &rejudge, err))
        return false;

    AUTO_FREE char *title = xformat("Rejudge %" PRId64, id);
    AUTO_JSON cJSON *view = page_view(request, title, message);

    describe_rejudge(rejudge);
    cJSON_ArrayForEach (change, json_member(rejudge, "changes")) {
        const char *kind = json_string(change, "change", "");

        describe_side(cJSON_GetObjectItemCaseSensitive(change, "before"));
        describe_side(cJSON_GetObjectItemCaseSensitive(change, "after"));
        cJSON_AddBoolToObject(change, "changes_model", display_changes_model(change));
        cJSON_AddBoolToObject(change, "kept", string_equal(kind, "failed"));
        cJSON_AddBoolToObject(change, "only_score", string_equal(kind, "score"));
    }
    cJSON_AddItemToObject(view, "rejudge", rejudge);
    cJSON_AddBoolToObject(view, "waiting", json_member(rejudge, "running") && !message);
    return page_respond(request, "managing/rejudge", view, err);
}

bool page_rejudge(struct request *request, struct error *err)
{
    return page_rejudge_with_error(request, NULL, err);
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
