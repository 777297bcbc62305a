/* The staff's list of problems, and the report of one revision's check. */
#include "base/memory.h"
#include "server/display/display.h"
#include "server/display/report_view.h"
#include "server/http/page.h"
#include "server/problems/handlers.h"
#include "server/problems/resources.h"
#include "server/store/revisions.h"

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
    AUTO_JSON cJSON *view = page_view(request, "Manage problems");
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
static void add_findings(cJSON *view, const struct problem_check *check)
{
    static const enum severity order[] = {SEVERITY_ERROR, SEVERITY_WARNING, SEVERITY_OK};
    cJSON *rows = cJSON_AddArrayToObject(view, "findings");

    for (size_t rank = 0; rank < COUNT_OF(order); rank++) {
        for (size_t i = 0; i < check->finding_count; i++) {
            if (check->findings[i].severity != order[rank])
                continue;

            cJSON *row = json_append_object(rows);
            json_add_string(row, "severity", severity_name(order[rank]));
            json_add_string(row, "message", check->findings[i].message);
        }
    }
}

bool page_revision(struct request *request, struct error *err)
{
    AUTO_FREE struct revision *revision = NULL;
    AUTO_RESULT struct result *result = NULL;
    bool is_offered;

    if (!resource_revision(request, &revision, &is_offered, err) ||
        (revision->result && !result_parse(revision->result, &result, err)))
        return false;

    AUTO_FREE char *title = xformat("Check of %s", revision->problem);
    AUTO_JSON cJSON *view = page_view(request, title);

    json_add(view, "revision", describe_revision(revision));
    cJSON_AddBoolToObject(view, "offered", is_offered);
    cJSON_AddBoolToObject(view, "waiting", revision->status < REVISION_PASSED);
    if (result && result->check)
        add_findings(view, result->check);
    if (result)
        json_add(view, "report", report_view(result, CHECKED_FILE_NAME, "", NULL));
    return page_respond(request, "managing/revision", view, err);
}
