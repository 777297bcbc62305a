/* A submission: its progress or its result, and its source. */
#include "base/memory.h"
#include "server/display/display.h"
#include "server/display/report_view.h"
#include "server/http/page.h"
#include "server/http/template.h"
#include "server/solving/handlers.h"
#include "server/solving/resources.h"
#include "server/store/baselines.h"
#include "server/store/earlier_results.h"
#include "server/store/models.h"

#include <inttypes.h>
#include <string.h>

/* Starts as {0}. */
struct submission_page {
    struct submission_state state;
    char *source;
    struct earlier_results earlier;
    const struct earlier_result *replaced; /* the one that the query's `before` names, or NULL */
    const struct result *result;           /* that is shown; NULL until there is one */
    struct score *par;                     /* or NULL */
};

static void page_free(struct submission_page *page)
{
    submission_state_free(&page->state);
    earlier_results_free(&page->earlier);
    free(page->source);
    free(page->par);
}

#define AUTO_PAGE __attribute__((cleanup(page_free)))

static bool choose_result(struct request *request, struct submission_page *page, struct error *err)
{
    int64_t rejudge = 0;

    if (!request_query_integer(request, "before", 1, INT64_MAX, &rejudge, err) ||
        !earlier_results_read(request->site->store, page->state.stored->id, &page->earlier, err))
        return false;

    for (size_t i = 0; i < page->earlier.count; i++) {
        if (page->earlier.items[i].rejudge == rejudge)
            page->replaced = &page->earlier.items[i];
    }

    page->result = page->replaced ? page->replaced->result : page->state.stored->result;
    return !rejudge || page->replaced ||
           fail_request(request, MHD_HTTP_NOT_FOUND, err, "that rejudge replaced no result here");
}

/* Only a par of the result's own device, timing model and problem version can stand beside it. */
static bool read_par(struct request *request, struct submission_page *page, struct error *err)
{
    const struct problem *problem = library_get(request->library, page->state.stored->problem);
    const struct result *result = page->result;

    if (!problem || !result || !result->score || !result->problem_version ||
        !string_equal(result->problem_version, problem_version(problem)))
        return true;
    return par_read(request->site->store, problem, result->device.name, result_model(result),
                    &page->par, err);
}

static bool page_read(struct request *request, struct submission_page *page, struct error *err)
{
    struct moment moment;
    int64_t id;

    return resource_submission_id(request, &id, err) &&
           resource_submission_state(request, id, &page->state, &moment, err) &&
           submission_read_source(request->site->store, id, &page->source, err) &&
           choose_result(request, page, err) && read_par(request, page, err);
}

static bool has_diagnostic(const struct result *result, uint32_t line)
{
    for (size_t i = 0; result && i < result->diagnostic_count; i++) {
        if (result->diagnostics[i].line == line || result->diagnostics[i].other_line == line)
            return true;
    }
    return false;
}

/* The source as runs of {"before", "line", "marked"}, each ending at a line that a diagnostic
 * points to, then the "rest". */
static void add_listing(cJSON *view, const char *source, const struct result *result)
{
    cJSON *listing = cJSON_AddObjectToObject(view, "listing");
    cJSON *runs = cJSON_AddArrayToObject(listing, "runs");
    struct text numbers = {0};
    const char *rest = source;
    uint32_t line = 1;

    for (const char *start = source; *start; line++) {
        const char *end = strchrnul(start, '\n');

        text_format(&numbers, "%u\n", line);
        if (has_diagnostic(result, line)) {
            cJSON *run = json_append_object(runs);

            display_add(run, "before", xstrndup(rest, (size_t)(start - rest)));
            display_add(run, "marked", xstrndup(start, (size_t)(end - start)));
            json_add_number(run, "line", line);
            rest = end;
        }
        start = *end ? end + 1 : end;
    }

    json_add_string(listing, "rest", rest);
    display_add(listing, "numbers", text_take(&numbers));
}

static void add_submission(cJSON *view, const struct submission *submission)
{
    cJSON *entry = cJSON_AddObjectToObject(view, "submission");

    json_add_number(entry, "id", (double)submission->id);
    json_add_string(entry, "user", submission->user);
    json_add_string(entry, "problem", submission->problem);
    json_add_string(entry, "file_name", submission->file_name);
    json_add_string(entry, "created_at", submission->created_at);
    display_add(entry, "submitted", display_time(submission->created_at));
    cJSON_AddBoolToObject(view, "is_run", submission->run != NULL);
}

static void add_earlier(cJSON *view, const struct earlier_results *earlier)
{
    cJSON *rows = cJSON_AddArrayToObject(view, "earlier");

    for (size_t i = 0; i < earlier->count; i++) {
        cJSON *row = json_append_object(rows);

        json_add_number(row, "rejudge", (double)earlier->items[i].rejudge);
        display_add(row, "title", display_headline(earlier->items[i].result));
        display_add(row, "when", display_time(earlier->items[i].replaced_at));
    }
}

static cJSON *make_view(struct request *request, const struct submission_page *page)
{
    const struct submission *submission = page->state.stored;
    const struct result *result = page->result;
    AUTO_FREE char *title =
        xformat("%s %" PRId64, submission->run ? "Run" : "Submission", submission->id);
    cJSON *view = page_view(request, title);

    add_submission(view, submission);
    add_earlier(view, &page->earlier);
    if (!result) {
        display_add(view, "waiting", submission_describe_wait(&page->state));
        return view;
    }

    json_add(view, "report", report_view(result, submission->file_name, page->source, page->par));
    if (page->replaced)
        display_add(view, "replaced", display_time(page->replaced->replaced_at));
    else
        display_add(view, "rank", submission_describe_rank(&page->state));
    if (result->score && model_is_outdated(result_model(result)))
        json_add_string(view, "earlier_model", result_model(result));
    return view;
}

bool page_submission(struct request *request, struct error *err)
{
    AUTO_PAGE struct submission_page page = {0};

    if (!page_read(request, &page, err))
        return false;

    AUTO_JSON cJSON *view = make_view(request, &page);
    add_listing(view, page.source, page.result);
    return page_respond(request, "submission", view, err);
}

bool page_report(struct request *request, struct error *err)
{
    AUTO_PAGE struct submission_page page = {0};
    AUTO_TEXT struct text html = {0};

    if (!page_read(request, &page, err))
        return false;

    AUTO_JSON cJSON *view = make_view(request, &page);
    return template_render(web_files, "parts/report.html", view, &html, err) &&
           respond(request, "text/html; charset=utf-8", text_string(&html), html.length);
}

bool page_ask_for_sass(struct request *request, struct error *err)
{
    AUTO_PAGE struct submission_page page = {0};
    int64_t id;

    if (!page_read(request, &page, err))
        return false;

    struct upload upload = {
        .problem = page.state.stored->problem,
        .file_name = page.state.stored->file_name,
        .bytes = page.source,
        .length = strlen(page.source),
        .run = &(struct sizes){0},
        .device = page.result ? page.result->device.name : NULL,
        .wants_sass = true,
    };
    return resource_submit(request, &upload, &id, err) &&
           respond_redirect_to_id(request, "/submissions/", id, "#sass");
}
