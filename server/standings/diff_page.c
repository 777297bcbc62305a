/* Two submissions side by side, and the lines in which they differ. */
#include "base/memory.h"
#include "server/display/display.h"
#include "server/http/page.h"
#include "server/solving/resources.h"
#include "server/standings/attempt_history.h"
#include "server/standings/diff_rows.h"
#include "server/standings/handlers.h"
#include "server/standings/standings_views.h"
#include "server/store/models.h"
#include "server/store/submissions.h"

/* 0 if the query has none, or a form's field was left empty. */
static bool read_id(const struct request *request, const char *name, int64_t *id, struct error *err)
{
    const char *value = request_query(request, name);

    *id = 0;
    return !value || !value[0] || string_to_integer(value, 1, INT64_MAX, id) ||
           fail_input(err, "\"%s\" must be a submission's number, not \"%.40s\"", name, value);
}

/* Adds the submission to the view as `key`, if the viewer may see it. */
static bool add_side(cJSON *view, struct request *request, const char *key, int64_t id,
                     char **source, struct error *err)
{
    struct moment moment;
    cJSON *side;

    if (!resource_submission(request, id, &side, &moment, err))
        return false;
    cJSON_AddItemToObject(view, key, side);

    const cJSON *result = json_member(side, "result");
    const cJSON *score = json_member(result, "score");
    AUTO_RESULT struct result *graded = NULL;
    if (cJSON_IsObject(result) && !result_from_json(result, &graded, err))
        return false;
    display_add(side, "outcome", graded ? display_headline(graded) : xstrdup("Not graded yet"));
    if (cJSON_IsObject(score))
        display_add(side, "score_text", display_score_json(score));
    json_add_string(side, "model", model_of_result(result));
    view_add_problem(side, request->library, json_string(side, "problem", ""));
    view_add_dates(side, json_string(side, "created_at", ""));
    return submission_read_source(request->site->store, id, source, err);
}

static const char *device_of(const cJSON *side)
{
    return json_string(json_member(json_member(side, "result"), "device"), "name", "");
}

static const char *model_of(const cJSON *side)
{
    return model_of_result(json_member(side, "result"));
}

static double score_of(const cJSON *side)
{
    return json_number(json_member(json_member(side, "result"), "score"), "value", 0);
}

/* Only scores from the same board can be compared. */
static void add_speedup(cJSON *view)
{
    const cJSON *from = json_member(view, "from");
    const cJSON *to = json_member(view, "to");
    double before = score_of(from);
    double after = score_of(to);

    if (before <= 0 || after <= 0 || !string_equal(device_of(from), device_of(to)) ||
        !json_string_is(from, "problem", json_string(to, "problem", "")))
        return;
    if (!string_equal(model_of(from), model_of(to))) {
        cJSON_AddTrueToObject(view, "models_differ");
        return;
    }

    AUTO_FREE char *ratio = xformat("%.2f", after < before ? before / after : after / before);
    cJSON *speed = cJSON_AddObjectToObject(view, "speed");

    json_add_string(speed, "ratio", ratio);
    cJSON_AddBoolToObject(speed, "level", string_equal(ratio, "1.00"));
    cJSON_AddBoolToObject(speed, "faster", after < before);
    cJSON_AddBoolToObject(speed, "emulated", string_equal(device_of(to), EMULATOR_DEVICE_NAME));
}

bool page_diff(struct request *request, struct error *err)
{
    AUTO_JSON cJSON *view = page_view(request, "Compare submissions", NULL);
    AUTO_FREE char *old_source = NULL;
    AUTO_FREE char *new_source = NULL;
    int64_t whole = 0;
    int64_t from, to, previous, next;

    if (!read_id(request, "from", &from, err) || !read_id(request, "to", &to, err) ||
        !request_query_integer(request, "whole", 0, 1, &whole, err))
        return false;
    if (!to)
        return fail_input(err, "\"to\" is missing: it is the number of the submission to compare");

    if (!add_side(view, request, "to", to, &new_source, err) ||
        !history_find_neighbours(request->site->store, to, &previous, &next, err))
        return false;

    from = from ? from : previous;
    if (from && !add_side(view, request, "from", from, &old_source, err))
        return false;

    AUTO_DIFF struct diff diff = diff_create(old_source ? old_source : "", new_source);
    const char *owner = json_string(json_member(view, "to"), "user", "");

    cJSON_AddItemToObject(view, "diff", diff_rows(&diff, whole));
    cJSON_AddBoolToObject(view, "whole", whole != 0);
    cJSON_AddBoolToObject(view, "is_viewer", string_equal(owner, request->user.name));
    json_add_number(view, "previous", (double)previous);
    json_add_number(view, "next", (double)next);
    add_speedup(view);
    return page_respond(request, "standings/diff", view, err);
}
