#include "runner/audit/audit.h"

#include "runner/audit/parts.h"

#include <stdio.h>

void audit_find(struct audit *audit, const char *kind, enum severity severity, const char *format,
                ...)
{
    AUTO_TEXT struct text message = {0};
    va_list arguments;

    va_start(arguments, format);
    text_vformat(&message, format, arguments);
    va_end(arguments);

    check_add_finding(audit->check, kind, severity, text_string(&message));
}

struct result *audit_run(struct process_set *processes, struct process_set *emulator,
                         const struct job *job, struct progress_listener listener)
{
    struct audit audit = {job->problem, processes, listener, xcalloc(1, sizeof *audit.check)};
    struct grading_outcome outcome = grading_run(processes, job, listener);

    audit.check->passed = true;
    if (outcome.fault == FAULT_NONE) {
        audit_find(&audit, "reference", SEVERITY_OK, "The reference passes its cases on the %s.",
                   processes->compiler->device.name);
        audit_forgeries(&audit);
        process_set_clear(processes);
        audit_under_emulator(&audit, emulator, outcome.result);
        audit_sizes(&audit);
        audit_samples(&audit);
    } else {
        audit_find(&audit, "reference", SEVERITY_ERROR, "%s%s", outcome.result->message,
                   outcome.fault == FAULT_MISMATCH && outcome.failed_case
                       ? " The reference was compared with a second run of itself."
                       : "");
        audit.judge_failed = outcome.fault == FAULT_JUDGE;
        process_set_clear(processes);
    }

    if (audit.judge_failed)
        outcome.result->verdict = VERDICT_JUDGE_ERROR;
    outcome.result->check = audit.check;
    return outcome.result;
}
