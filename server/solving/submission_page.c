/* A submission: its progress or its result, and its source. */
#include "base/memory.h"
#include "server/display/display.h"
#include "server/display/report_view.h"
#include "server/http/page.h"
#include "server/http/template.h"
#include "server/solving/handlers.h"
#include "server/solving/resources.h"
#include "server/store/models.h"
#include "server/store/pars.h"
#include "server/store/rejudges.h"
#include "server/store/submissions.h"

#include <inttypes.h>
#include <string.h>

static bool has_diagnostic(const cJSON *report, int64_t line)
{
    const cJSON *diagnostic;

    cJSON_ArrayForEach (diagnostic, json_member(report, "diagnostics")) {
        if (row_integer(diagnostic, "line") == line ||
            row_integer(diagnostic, "other_line") == line)
            return true;
    }
    return false;
}

/* The source as runs of {"before", "line", "marked"}, each ending at a line that a diagnostic
 * points to, then the "rest". */
static void add_listing(cJSON *view, const char *source, const cJSON *report)
{
    cJSON *listing = cJSON_AddObjectToObject(view, "listing");
    cJSON *runs = cJSON_AddArrayToObject(listing, "runs");
    struct text numbers = {0};
    const char *rest = source;
    int64_t line = 1;

    for (const char *start = source; *start; line++) {
        const char *end = strchrnul(start, '\n');

        text_format(&numbers, "%" PRId64 "\n", line);
        if (has_diagnostic(report, line)) {
            cJSON *run = json_append_object(runs);

            display_add(run, "before", xstrndup(rest, (size_t)(start - rest)));
            display_add(run, "marked", xstrndup(start, (size_t)(end - start)));
            json_add_number(run, "line", (double)line);
            rest = end;
        }
        start = *end ? end + 1 : end;
    }

    json_add_string(listing, "rest", rest);
    display_add(listing, "numbers", text_take(&numbers));
}

/* NULL unless the par has a score for the result's device, timing model and problem version. */
static bool read_par(struct request *request, const cJSON *submission, cJSON **out,
                     struct error *err)
{
    const cJSON *result = json_member(submission, "result");
    const char *device = json_string(json_member(result, "device"), "name", "");
    const struct problem *problem =
        library_get(request->library, json_string(submission, "problem", ""));

    *out = NULL;
    if (!problem || !json_member(result, "score") ||
        !json_string_is(result, "problem_version", problem_version(problem)))
        return true;

    AUTO_FREE struct score *par = NULL;
    if (!par_read(request->site->store, problem, device, model_of_result(result), &par, err))
        return false;

    *out = par ? score_to_json(*par) : NULL;
    return true;
}

static void add_outcome(cJSON *view, const cJSON *submission, const cJSON *par, const char *source)
{
    const cJSON *result = json_member(submission, "result");
    AUTO_RESULT struct result *graded = NULL;
    struct error unfinished;
    struct score score;

    if (!result_from_json(result, &graded, &unfinished)) {
        display_add(view, "waiting", display_waiting(submission));
        return;
    }

    json_add(view, "report",
             report_view(graded, json_string(submission, "file_name", ""), source,
                         score_from_json(par, &score) ? &score : NULL));
    display_add(view, "rank", display_rank(submission));
    if (json_member(result, "score") && model_is_outdated(model_of_result(result)))
        json_add_string(view, "earlier_model", model_of_result(result));
}

/* Lists the results that rejudges have replaced, and swaps in the one that the query's `before`
 * names by its rejudge. */
static bool add_earlier(cJSON *view, struct request *request, cJSON *submission, struct error *err)
{
    int64_t wanted = 0;
    cJSON *earlier;
    cJSON *entry;

    if (!request_query_integer(request, "before", 1, INT64_MAX, &wanted, err) ||
        !rejudge_read_earlier(request->site->store, row_integer(submission, "id"), &earlier, err))
        return false;

    cJSON_AddItemToObject(view, "earlier", earlier);
    cJSON_ArrayForEach (entry, earlier) {
        const cJSON *result = json_member(entry, "result");

        AUTO_RESULT struct result *graded = NULL;
        if (!result_from_json(result, &graded, err))
            return false;

        display_add(entry, "title", display_headline(graded));
        display_add(entry, "when", display_time(json_string(entry, "replaced_at", "")));
        if (row_integer(entry, "rejudge") != wanted)
            continue;

        json_add_string(view, "replaced", json_string(entry, "when", ""));
        json_set(submission, "result", cJSON_Duplicate(result, true));
        json_set_null(submission, "rank");
        json_set_null(submission, "standing");
    }
    return !wanted || json_member(view, "replaced") ||
           fail_request(request, MHD_HTTP_NOT_FOUND, err, "that rejudge replaced no result here");
}

static bool make_view(struct request *request, cJSON **out, char **source, struct error *err)
{
    AUTO_JSON cJSON *submission = NULL;
    AUTO_JSON cJSON *par = NULL;
    struct moment moment;
    int64_t id;

    if (!resource_submission_id(request, &id, err) ||
        !resource_submission(request, id, &submission, &moment, err) ||
        !submission_read_source(request->site->store, id, source, err))
        return false;

    bool is_run = cJSON_IsObject(json_member(submission, "run"));
    AUTO_FREE char *title = xformat("%s %" PRId64, is_run ? "Run" : "Submission", id);
    cJSON *view = page_view(request, title, NULL);

    if (!add_earlier(view, request, submission, err) || !read_par(request, submission, &par, err)) {
        cJSON_Delete(view);
        return false;
    }

    cJSON_AddBoolToObject(view, "is_run", is_run);
    display_add(view, "submitted", display_time(json_string(submission, "created_at", "")));
    add_outcome(view, submission, par, *source);
    json_move_into(view, "submission", &submission);

    *out = view;
    return true;
}

bool page_submission(struct request *request, struct error *err)
{
    AUTO_JSON cJSON *view = NULL;
    AUTO_FREE char *source = NULL;

    if (!make_view(request, &view, &source, err))
        return false;

    add_listing(view, source, json_member(view, "report"));
    return page_respond(request, "submission", view, err);
}

bool page_report(struct request *request, struct error *err)
{
    AUTO_JSON cJSON *view = NULL;
    AUTO_TEXT struct text html = {0};
    AUTO_FREE char *source = NULL;

    return make_view(request, &view, &source, err) &&
           template_render(web_files, "parts/report.html", view, &html, err) &&
           respond(request, "text/html; charset=utf-8", text_string(&html), html.length);
}

bool page_ask_for_sass(struct request *request, struct error *err)
{
    AUTO_JSON cJSON *submission = NULL;
    AUTO_FREE char *source = NULL;
    struct moment moment;
    int64_t id;

    if (!resource_submission_id(request, &id, err) ||
        !resource_submission(request, id, &submission, &moment, err) ||
        !submission_read_source(request->site->store, id, &source, err))
        return false;

    const cJSON *device = json_member(json_member(submission, "result"), "device");
    struct upload upload = {
        .problem = json_string(submission, "problem", ""),
        .file_name = json_string(submission, "file_name", NULL),
        .bytes = source,
        .length = strlen(source),
        .run = &(struct sizes){0},
        .device = json_string(device, "name", NULL),
        .wants_sass = true,
    };
    return resource_submit(request, &upload, &id, err) &&
           respond_redirect_to_id(request, "/submissions/", id, "#sass");
}
