#include "runner/audit/audit.h"

#include "runner/audit/parts.h"

#include <stdio.h>

void audit_find(struct audit *audit, const char *kind, enum severity severity, const char *format,
                ...)
{
    static const char *const severities[] = {"ok", "warning", "error"};
    cJSON *finding = json_append_object(audit->findings);
    AUTO_TEXT struct text message = {0};
    va_list arguments;

    va_start(arguments, format);
    text_vformat(&message, format, arguments);
    va_end(arguments);

    json_add_string(finding, "kind", kind);
    json_add_string(finding, "severity", severities[severity]);
    json_add_string(finding, "message", text_string(&message));
    audit->failed |= severity == SEVERITY_ERROR;
}

void audit_report(const struct audit *audit, const char *subject, size_t done, size_t total)
{
    struct progress progress = {"checking", .done = (int)done, .total = (int)total};

    snprintf(progress.case_name, sizeof progress.case_name, "%s", subject);
    if (audit->listener.report)
        audit->listener.report(audit->listener.context, &progress);
}

cJSON *audit_run(struct crew *crew, struct crew *emulator, const struct job *job,
                 struct progress_listener listener)
{
    struct audit audit = {job->problem, crew, listener, cJSON_CreateArray()};
    struct match_outcome outcome = match_run(crew, job, listener);

    if (outcome.fault == FAULT_NONE) {
        audit_find(&audit, "reference", SEVERITY_OK, "The reference passes its cases on the %s.",
                   crew->compiler->device.name);
        audit_forgeries(&audit);
        crew_clear(crew);
        audit_under_emulator(&audit, emulator, outcome.result);
        audit_sizes(&audit);
        audit_samples(&audit);
    } else {
        audit_find(&audit, "reference", SEVERITY_ERROR, "%s%s",
                   json_string(outcome.result, "message", ""),
                   outcome.fault == FAULT_MISMATCH && outcome.failed_case
                       ? " The reference was compared with a second run of itself."
                       : "");
        audit.judge_failed = outcome.fault == FAULT_JUDGE;
        crew_clear(crew);
    }

    if (audit.judge_failed)
        cJSON_ReplaceItemInObjectCaseSensitive(
            outcome.result, "verdict", cJSON_CreateString(verdict_name(VERDICT_JUDGE_ERROR)));

    cJSON *check = cJSON_AddObjectToObject(outcome.result, "check");
    cJSON_AddBoolToObject(check, "passed", !audit.failed);
    cJSON_AddItemToObject(check, "findings", audit.findings);
    return outcome.result;
}
