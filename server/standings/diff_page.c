/* Two submissions side by side, and the lines in which they differ. */
#include "base/memory.h"
#include "server/display/display.h"
#include "server/http/page.h"
#include "server/solving/resources.h"
#include "server/standings/attempt_history.h"
#include "server/standings/diff_rows.h"
#include "server/standings/handlers.h"
#include "server/standings/standings_views.h"
#include "server/store/submissions.h"

/* 0 if the query has none, or a form's field was left empty. */
static bool read_id(const struct request *request, const char *name, int64_t *id, struct error *err)
{
    const char *value = request_query(request, name);

    *id = 0;
    return !value || !value[0] || string_to_integer(value, 1, INT64_MAX, id) ||
           fail_input(err, "\"%s\" must be a submission's number, not \"%.40s\"", name, value);
}

/* Starts as {0}, and stays so where there is no earlier attempt. */
struct diff_submission {
    struct submission *submission;
    char *source;
};

static void side_free(struct diff_submission *side)
{
    submission_free(&side->submission);
    free(side->source);
}

#define AUTO_SIDE __attribute__((cleanup(side_free)))

static bool side_read(struct request *request, int64_t id, struct diff_submission *side,
                      struct error *err)
{
    return resource_find_submission(request, id, &side->submission, err) &&
           submission_read_source(request->site->store, id, &side->source, err);
}

static cJSON *side_view(const struct submission *submission, const struct library *library)
{
    const struct result *result = submission->result;
    cJSON *view = cJSON_CreateObject();

    json_add_number(view, "id", (double)submission->id);
    json_add_string(view, "user", submission->user);
    json_add_string(view, "problem", submission->problem);
    json_add_string(view, "file_name", submission->file_name);
    json_add_string(view, "created_at", submission->created_at);
    view_add_problem(view, library, submission->problem);
    view_add_dates(view, submission->created_at);
    display_add(view, "outcome", result ? display_headline(result) : xstrdup("Not graded yet"));
    if (!result)
        return view;

    json_add_string(view, "verdict", verdict_name(result->verdict));
    json_add_string(view, "device", result->device.name);
    json_add_string(view, "model", result_model(result));
    if (result->score)
        display_add(view, "score_text", display_score(*result->score));
    return view;
}

static double score_of(const struct submission *submission)
{
    return submission->result && submission->result->score ? submission->result->score->value : 0;
}

/* Only scores from the same board can be compared. */
static void add_speedup(cJSON *view, const struct submission *from, const struct submission *to)
{
    double before = score_of(from);
    double after = score_of(to);

    if (before <= 0 || after <= 0 || !string_equal(from->problem, to->problem) ||
        !string_equal(from->result->device.name, to->result->device.name))
        return;
    if (!string_equal(result_model(from->result), result_model(to->result))) {
        cJSON_AddTrueToObject(view, "models_differ");
        return;
    }

    AUTO_FREE char *ratio = xformat("%.2f", after < before ? before / after : after / before);
    cJSON *speed = cJSON_AddObjectToObject(view, "speed");

    json_add_string(speed, "ratio", ratio);
    cJSON_AddBoolToObject(speed, "level", string_equal(ratio, "1.00"));
    cJSON_AddBoolToObject(speed, "faster", after < before);
    cJSON_AddBoolToObject(speed, "emulated", to->result->device.kind == DEVICE_CPU);
}

bool page_diff(struct request *request, struct error *err)
{
    AUTO_JSON cJSON *view = page_view(request, "Compare submissions");
    AUTO_SIDE struct diff_submission older = {0};
    AUTO_SIDE struct diff_submission newer = {0};
    int64_t whole = 0;
    int64_t from, to, previous, next;

    if (!read_id(request, "from", &from, err) || !read_id(request, "to", &to, err) ||
        !request_query_integer(request, "whole", 0, 1, &whole, err))
        return false;
    if (!to)
        return fail_input(err, "\"to\" is missing: it is the number of the submission to compare");

    if (!side_read(request, to, &newer, err) ||
        !history_find_neighbours(request->site->store, to, &previous, &next, err))
        return false;

    from = from ? from : previous;
    if (from && !side_read(request, from, &older, err))
        return false;

    AUTO_DIFF struct diff diff = diff_create(from ? older.source : "", newer.source);

    json_add(view, "to", side_view(newer.submission, request->library));
    json_add(view, "diff", diff_rows(&diff, whole));
    cJSON_AddBoolToObject(view, "whole", whole != 0);
    cJSON_AddBoolToObject(view, "is_viewer",
                          string_equal(newer.submission->user, request->user.name));
    json_add_number(view, "previous", (double)previous);
    json_add_number(view, "next", (double)next);
    if (from) {
        json_add(view, "from", side_view(older.submission, request->library));
        add_speedup(view, older.submission, newer.submission);
    }
    return page_respond(request, "standings/diff", view, err);
}
