/* Holds the sample solutions and the par to their verdicts. */
#include "runner/audit/parts.h"

#include <string.h>

#define DECLARATION "// expect:"

/* The word after the declaration on the first line, the caller's to free; or NULL. */
static char *declared_verdict(const char *source)
{
    source += strspn(source, " \t\r\n");
    if (!string_starts_with(source, DECLARATION))
        return NULL;

    source += strlen(DECLARATION);
    source += strspn(source, " \t");
    return xstrndup(source, strcspn(source, " \t\r\n"));
}

static void grade(struct audit *audit, const char *kind, const char *name, const char *source,
                  enum verdict expected)
{
    struct job job = {audit->problem, source, name};
    struct grading_outcome outcome =
        grading_run(audit->processes, &job, (struct progress_listener){0});
    enum verdict verdict = outcome.result->verdict;

    process_set_clear(audit->processes);
    audit->judge_failed |= outcome.fault == FAULT_JUDGE;
    if (verdict == expected)
        audit_find(audit, kind, SEVERITY_OK, "%s gets %s.", name, verdict_name(verdict));
    else
        audit_find(audit, kind, SEVERITY_ERROR, "%s should get %s, but gets %s. %s", name,
                   verdict_name(expected), verdict_name(verdict),
                   outcome.fault == FAULT_NONE
                       ? "Add a case that shows its fault, or tighten the tolerance."
                       : outcome.result->message);
    result_free(outcome.result);
}

static void check_sample(struct audit *audit, const struct sample *sample)
{
    AUTO_FREE char *name = xformat("The sample %s", sample->name);
    AUTO_FREE char *expected = declared_verdict(sample->source);
    const char *verdicts[VERDICT_JUDGE_ERROR];

    for (size_t i = 0; i < COUNT_OF(verdicts); i++) {
        verdicts[i] = verdict_name(i);
        if (expected && string_equal(expected, verdicts[i])) {
            grade(audit, "sample", name, sample->source, i);
            return;
        }
    }

    AUTO_FREE char *all = string_join(verdicts, COUNT_OF(verdicts), ", ");
    audit_find(audit, "sample", SEVERITY_ERROR,
               "%s %s. Its first line must be `" DECLARATION " VERDICT`, with one of %s.", name,
               sample->source[0] ? "declares no verdict" : "is empty, or cannot be read", all);
}

void audit_samples(struct audit *audit)
{
    const struct problem *problem = audit->problem;

    for (size_t i = 0; i < problem->sample_count; i++) {
        progress_report(audit->listener, "checking", problem->samples[i].name, (int)i,
                        (int)problem->sample_count);
        check_sample(audit, &problem->samples[i]);
    }
    if (problem->par) {
        progress_report(audit->listener, "checking", "the par", 0, 1);
        grade(audit, "par", "The par", problem->par, VERDICT_ACCEPTED);
    }
}
