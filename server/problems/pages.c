/* The staff's list of problems, and the report of one revision's check. */
#include "base/memory.h"
#include "server/display/display.h"
#include "server/display/report_view.h"
#include "server/http/page.h"
#include "server/problems/handlers.h"
#include "server/problems/resources.h"
#include "server/store/revisions.h"

#include <inttypes.h>

static cJSON *describe_revision(const struct revision *revision)
{
    cJSON *view = revision_to_json(revision);

    cJSON_AddBoolToObject(view, "passed", revision->status == REVISION_PASSED);
    cJSON_AddBoolToObject(view, "refused", revision->status == REVISION_REFUSED);
    cJSON_AddBoolToObject(view, "pending", revision->status < REVISION_PASSED);
    cJSON_AddBoolToObject(view, "pushed", revision->origin == ORIGIN_PUSH);
    display_add(view, "when", display_time(revision->created_at));
    return view;
}

static bool offers_earlier(const struct library_entry *entry)
{
    for (size_t i = 0; i < entry->latest_count; i++) {
        if (entry->latest[i].id == entry->provenance.revision)
            return false;
    }
    return entry->provenance.revision != 0;
}

bool page_library(struct request *request, struct error *err)
{
    AUTO_JSON cJSON *view = page_view(request, "Manage problems", NULL);
    AUTO_LISTING struct library_listing listing = {0};

    if (!resource_library(request, &listing, err))
        return false;

    cJSON *library = cJSON_AddObjectToObject(view, "library");
    cJSON *rows = cJSON_AddArrayToObject(library, "problems");
    for (size_t i = 0; i < listing.count; i++) {
        cJSON *row = library_entry_to_json(&listing.entries[i], describe_revision);

        cJSON_AddBoolToObject(row, "offers_earlier", offers_earlier(&listing.entries[i]));
        cJSON_AddItemToArray(rows, row);
    }
    json_add_string(library, "trouble", listing.trouble);
    return page_respond(request, "managing/library", view, err);
}

bool page_withdraw(struct request *request, struct error *err)
{
    return resource_withdraw(request, err) && respond_redirect(request, "/manage/problems");
}

/* The gravest first. */
static void add_findings(cJSON *view, const cJSON *result)
{
    static const char *const severities[] = {"error", "warning", "ok"};
    cJSON *findings = cJSON_AddArrayToObject(view, "findings");
    cJSON *finding;

    for (size_t i = 0; i < COUNT_OF(severities); i++) {
        cJSON_ArrayForEach (finding, json_member(json_member(result, "check"), "findings")) {
            if (json_string_is(finding, "severity", severities[i]))
                cJSON_AddItemReferenceToArray(findings, finding);
        }
    }
}

bool page_revision(struct request *request, struct error *err)
{
    AUTO_FREE struct revision *revision = NULL;
    AUTO_JSON cJSON *result = NULL;
    bool is_offered;

    if (!resource_revision(request, &revision, &is_offered, err) ||
        !column_parse(revision->result, "result", &result, err))
        return false;

    AUTO_FREE char *title = xformat("Check of %s", revision->problem);
    AUTO_JSON cJSON *view = page_view(request, title, NULL);

    json_add(view, "revision", describe_revision(revision));
    cJSON_AddBoolToObject(view, "offered", is_offered);
    cJSON_AddBoolToObject(view, "waiting", revision->status < REVISION_PASSED);
    add_findings(view, result);

    AUTO_RESULT struct result *checked = NULL;
    if (result_from_json(result, &checked, err))
        json_add(view, "report", report_view(checked, CHECKED_FILE_NAME, "", NULL));
    return page_respond(request, "managing/revision", view, err);
}
