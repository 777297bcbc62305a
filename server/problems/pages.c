/* The staff's list of problems, and the report of one revision's check. */
#include "base/memory.h"
#include "server/display/display.h"
#include "server/http/page.h"
#include "server/problems/handlers.h"
#include "server/problems/resources.h"
#include "server/store/revisions.h"

#include <inttypes.h>

static void describe_revision(cJSON *revision)
{
    const char *status = json_string(revision, "status", "");
    bool passed = string_equal(status, "passed");
    bool refused = string_equal(status, "refused");

    cJSON_AddBoolToObject(revision, "passed", passed);
    cJSON_AddBoolToObject(revision, "refused", refused);
    cJSON_AddBoolToObject(revision, "pending", !passed && !refused);
    cJSON_AddBoolToObject(revision, "pushed", json_string_is(revision, "origin", ORIGIN_PUSH));
    display_add(revision, "when", display_time(json_string(revision, "created_at", "")));
}

bool page_library(struct request *request, struct error *err)
{
    AUTO_JSON cJSON *view = page_view(request, "Manage problems", NULL);
    cJSON *library;
    cJSON *revision;
    cJSON *entry;

    if (!resource_library(request, &library, err))
        return false;

    cJSON_ArrayForEach (entry, json_member(library, "problems")) {
        int64_t offered = row_integer(json_member(entry, "offered"), "revision");
        bool is_listed = offered == 0;

        cJSON_ArrayForEach (revision, json_member(entry, "latest")) {
            describe_revision(revision);
            is_listed |= row_integer(revision, "id") == offered;
        }
        cJSON_AddBoolToObject(entry, "offers_earlier", !is_listed);
    }
    cJSON_AddItemToObject(view, "library", library);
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
    cJSON *revision;

    if (!resource_revision(request, request->parameter, &revision, err))
        return false;

    AUTO_FREE char *title = xformat("Check of %s", json_string(revision, "problem", ""));
    AUTO_JSON cJSON *view = page_view(request, title, NULL);
    const cJSON *result = json_member(revision, "result");

    describe_revision(revision);
    cJSON_AddItemToObject(view, "revision", revision);
    cJSON_AddBoolToObject(view, "waiting", json_is_true(revision, "pending"));
    add_findings(view, result);
    if (cJSON_IsObject(result))
        cJSON_AddItemToObject(view, "report", display_result(result, CHECKED_FILE_NAME));
    return page_respond(request, "managing/revision", view, err);
}
